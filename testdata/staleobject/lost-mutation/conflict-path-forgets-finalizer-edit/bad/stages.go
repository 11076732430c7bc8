package bad

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const undoFinalizer = "example.com/undo"

// Begin marks a drill as running.
func Begin(ctx context.Context, c client.Client, key client.ObjectKey) error {
	drill := &Drill{}
	if err := c.Get(ctx, key, drill); err != nil {
		return err
	}
	drill.Spec.Stage = "Running"
	controllerutil.AddFinalizer(drill, undoFinalizer)
	if err := c.Update(ctx, drill); !apierrors.IsConflict(err) {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := c.Get(ctx, key, drill); err != nil {
			return err
		}
		drill.Spec.Stage = "Running"
		return c.Update(ctx, drill) // want strict lost-mutation
	})
}
