package main

import (
	"context"
	"log"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
)

var patience = wait.Backoff{Steps: 15, Duration: 400 * time.Millisecond, Factor: 1, Jitter: 0.2}

func create(ctx context.Context, api typedcorev1.ConfigMapInterface, first *corev1.ConfigMap) error {
	var last error
	err := wait.ExponentialBackoff(patience, func() (bool, error) {
		if _, err := api.Create(ctx, first, metav1.CreateOptions{}); err != nil { // want create-no-fallback
			last = err
			return false, nil
		}
		return true, nil
	})
	if err == nil {
		return nil
	}
	return last
}

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	api := kubernetes.NewForConfigOrDie(config).CoreV1().ConfigMaps("kube-system")
	member, address := os.Getenv("MEMBER"), os.Getenv("ADDRESS")
	roster := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "roster"},
		Data:       map[string]string{member: address},
	}
	if err := create(context.Background(), api, roster); err != nil {
		log.Fatalf("joining the roster: %v", err)
	}
}
