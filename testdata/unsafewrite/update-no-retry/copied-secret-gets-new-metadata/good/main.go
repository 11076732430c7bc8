package main

import (
	"context"
	"fmt"
	"log"
	"os"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
)

func main() {
	ctx := context.Background()
	cs := kubernetes.NewForConfigOrDie(ctrl.GetConfigOrDie())
	src, err := cs.CoreV1().Secrets("registry").Get(ctx, "pull", metav1.GetOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, ns := range os.Args[1:] {
		dst := src.DeepCopy()
		dst.ObjectMeta = metav1.ObjectMeta{Namespace: ns, Name: src.Name, Labels: src.Labels}
		api := cs.CoreV1().Secrets(ns)
		_, err := api.Create(ctx, dst, metav1.CreateOptions{})
		if apierrors.IsAlreadyExists(err) {
			_, err = api.Update(ctx, dst, metav1.UpdateOptions{})
		}
		if err != nil {
			log.Fatalf("copying to %s: %v", ns, err)
		}
		fmt.Println("copied to", ns)
	}
}
