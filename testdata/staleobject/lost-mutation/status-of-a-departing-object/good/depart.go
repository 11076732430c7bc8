package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

func Drain(ctx context.Context, c client.Client, key client.ObjectKey) error {
	var node corev1.Node
	if err := c.Get(ctx, key, &node); err != nil {
		return err
	}
	node.Status.Phase = corev1.NodeTerminated
	if !node.DeletionTimestamp.IsZero() {
		controllerutil.RemoveFinalizer(&node, "example.com/drain")
		if err := c.Update(ctx, &node); err != nil { // want strict update-no-retry
			return err
		}
	}
	return c.Status().Update(ctx, &node) // want strict lost-mutation
}
