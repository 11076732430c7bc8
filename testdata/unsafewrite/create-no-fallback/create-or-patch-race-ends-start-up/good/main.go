package main

import (
	"context"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

func main() {
	c, err := client.New(ctrl.GetConfigOrDie(), client.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := announce(context.Background(), c, os.Getenv("RELEASE")); err != nil {
		log.Fatalf("announcing the release: %v", err)
	}
	log.Print("ready")
}

func announce(ctx context.Context, c client.Client, release string) error {
	return retry.OnError(retry.DefaultRetry, apierrors.IsAlreadyExists, func() error {
		info := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "mesh", Name: "mesh-info"}}
		_, err := controllerutil.CreateOrPatch(ctx, c, info, func() error {
			metav1.SetMetaDataLabel(&info.ObjectMeta, "example.com/release", release)
			return nil
		})
		return err
	})
}
