package main

import (
	"context"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func main() {
	kube, err := client.New(ctrl.GetConfigOrDie(), client.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	var pods []corev1.Pod
	for _, namespace := range os.Args[1:] {
		var list corev1.PodList
		if err := kube.List(ctx, &list, client.InNamespace(namespace)); err != nil {
			log.Fatal(err)
		}
		pods = append(pods, list.Items...)
	}
	if err := orphan(ctx, kube, pods); err != nil {
		log.Fatal(err)
	}
}

func orphan(ctx context.Context, kube client.Client, pods []corev1.Pod) error {
	for i := range pods {
		pods[i].OwnerReferences = nil
		if err := kube.Update(ctx, &pods[i]); err != nil { // want update-no-retry
			return err
		}
	}
	return nil
}
