package main

import (
	"context"
	"fmt"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
)

func main() {
	api := kubernetes.NewForConfigOrDie(ctrl.GetConfigOrDie()).CoreV1().Namespaces()
	if err := register(context.Background(), api, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func register(ctx context.Context, api typedcore.NamespaceInterface, team string) error {
	_, err := api.Get(ctx, team, metav1.GetOptions{})
	if err == nil {
		return fmt.Errorf("team %s is registered already", team)
	}
	if !apierrors.IsNotFound(err) {
		return err
	}
	_, err = api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: team}}, metav1.CreateOptions{})
	return err
}
