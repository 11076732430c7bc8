package main

import (
	"context"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

func main() {
	ctx := context.Background()
	c, err := client.New(ctrl.GetConfigOrDie(), client.Options{})
	if err != nil {
		log.Fatal(err)
	}
	key := client.ObjectKey{Namespace: "default", Name: os.Args[1]}
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var claim corev1.PersistentVolumeClaim
		if err := c.Get(ctx, key, &claim); err != nil {
			return err
		}

		// The version then shows up in the diff.
		base := claim.DeepCopy()
		base.ResourceVersion = ""
		if !controllerutil.AddFinalizer(&claim, "example.com/backup") {
			return nil
		}
		return c.Patch(ctx, &claim, client.MergeFrom(base))
	})
	if err != nil {
		log.Fatal(err)
	}
}
