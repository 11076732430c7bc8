package main

import (
	"context"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
)

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	api := kubernetes.NewForConfigOrDie(config).AppsV1().Deployments("default")

	d, err := api.Get(ctx, "web", metav1.GetOptions{})
	if err != nil {
		log.Fatal(err)
	}
	d.Spec.Paused = true
	if _, err := api.Update(ctx, d, metav1.UpdateOptions{}); err != nil { // want update-no-retry
		log.Fatal(err)
	}
	log.Print("paused")
}
