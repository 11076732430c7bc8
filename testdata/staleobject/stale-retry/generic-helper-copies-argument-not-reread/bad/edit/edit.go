package edit

import (
	"context"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Object stores a change, unless the object is being deleted.
func Object[T client.Object](ctx context.Context, c client.Client, obj T, change func(T)) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		latest := obj.DeepCopyObject().(T)
		if err := c.Get(ctx, client.ObjectKeyFromObject(obj), latest); err != nil {
			return err
		}
		if latest.GetDeletionTimestamp() != nil {
			return nil
		}
		next := obj.DeepCopyObject().(T)
		change(next)
		return c.Update(ctx, next)
	})
}
