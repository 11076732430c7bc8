package main

import (
	"context"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
)

func absent(err error) bool { return apierrors.IsNotFound(err) }

func main() {
	api := kubernetes.NewForConfigOrDie(ctrl.GetConfigOrDie()).CoreV1().Namespaces()
	for _, name := range os.Args[1:] {
		if err := ensure(context.Background(), api, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
			log.Fatal(err)
		}
	}
}

func ensure(ctx context.Context, api typedcore.NamespaceInterface, want *corev1.Namespace) error {
	_, err := api.Get(ctx, want.Name, metav1.GetOptions{})
	if absent(err) {
		_, err = api.Create(ctx, want, metav1.CreateOptions{}) // want create-no-fallback
	}
	return err
}
