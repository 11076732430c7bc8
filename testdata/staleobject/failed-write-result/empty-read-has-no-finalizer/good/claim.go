package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

func Release(ctx context.Context, c client.Client, key client.ObjectKey) error {
	var claim corev1.PersistentVolumeClaim
	if err := c.Get(ctx, key, &claim); client.IgnoreNotFound(err) != nil {
		return err
	}
	if controllerutil.ContainsFinalizer(&claim, "example.com/hold") {
		controllerutil.RemoveFinalizer(&claim, "example.com/hold")
		return c.Update(ctx, &claim) // want strict update-no-retry
	}
	return nil
}
