package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

func Hold(ctx context.Context, c client.Client, key client.ObjectKey) error {
	var claim corev1.PersistentVolumeClaim
	if err := c.Get(ctx, key, &claim); client.IgnoreNotFound(err) != nil {
		return err
	}
	if !controllerutil.ContainsFinalizer(&claim, "example.com/hold") {
		controllerutil.AddFinalizer(&claim, "example.com/hold")
		return c.Update(ctx, &claim) // want failed-write-result
	}
	return nil
}
