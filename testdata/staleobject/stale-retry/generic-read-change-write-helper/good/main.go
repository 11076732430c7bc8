package main

import (
	"context"
	"log"
	"os"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"example.com/fixtures/staleobject/stale-retry/generic-read-change-write-helper/good/edit"
)

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	kube := kubernetes.NewForConfigOrDie(config)

	d, err := edit.Object(ctx, kube.AppsV1().Deployments("default"), "web", func(d *appsv1.Deployment) {
		d.Spec.Paused = true
	})
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("paused at generation %d", d.Generation)

	if _, err := edit.Object(ctx, kube.CoreV1().Nodes(), os.Getenv("NODE"), func(node *corev1.Node) {
		node.Spec.Unschedulable = true
	}); err != nil {
		log.Fatal(err)
	}
}
