package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedapps "k8s.io/client-go/kubernetes/typed/apps/v1"
	"k8s.io/client-go/tools/clientcmd"
)

var errReported = errors.New("some deployments were not changed")

type dropVolume struct {
	apps   typedapps.DeploymentInterface
	volume string
}

func main() {
	cfg, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil || len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "usage: KUBECONFIG=FILE drop-volume NAMESPACE VOLUME DEPLOYMENT...")
		os.Exit(2)
	}
	cmd := dropVolume{apps: kubernetes.NewForConfigOrDie(cfg).AppsV1().Deployments(os.Args[1]), volume: os.Args[2]}
	if cmd.run(context.Background(), os.Args[3:]) != nil {
		os.Exit(1)
	}
}

func (c dropVolume) run(ctx context.Context, names []string) error {
	failed := false
	for _, name := range names {
		if err := c.change(ctx, name); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
			failed = true
			continue
		}
		fmt.Println(name, "changed")
	}
	if failed {
		return errReported
	}
	return nil
}

func (c dropVolume) change(ctx context.Context, name string) error {
	dep, err := c.apps.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	pod := &dep.Spec.Template.Spec
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == c.volume })
	for i := range pod.Containers {
		box := &pod.Containers[i]
		box.VolumeMounts = slices.DeleteFunc(box.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == c.volume })
	}
	_, err = c.apps.Update(ctx, dep, metav1.UpdateOptions{}) // want update-no-retry
	return err
}
