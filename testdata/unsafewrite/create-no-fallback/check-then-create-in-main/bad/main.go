package main

import (
	"context"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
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
	api := kubernetes.NewForConfigOrDie(config).CoreV1().Namespaces()

	_, err = api.Get(ctx, "jobs", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "jobs"}}
		if _, err := api.Create(ctx, ns, metav1.CreateOptions{}); err != nil { // want create-no-fallback
			log.Fatalf("creating the namespace: %v", err)
		}
	} else if err != nil {
		log.Fatal(err)
	}
	log.Print("ready")
}
