package bad

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Pause stops the rollout of a Deployment.
func Pause(ctx context.Context, c client.Client, key client.ObjectKey) error {
	d := &appsv1.Deployment{}
	if err := c.Get(ctx, key, d); err != nil {
		return err
	}
	d.Spec.Paused = true
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := c.Get(ctx, key, d); err != nil {
			return err
		}
		return c.Update(ctx, d) // want lost-mutation
	})
}
