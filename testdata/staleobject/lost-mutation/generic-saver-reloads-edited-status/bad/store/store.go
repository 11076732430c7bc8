package store

import (
	"context"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Status stores the status of obj after running the edits.
func Status[T client.Object](ctx context.Context, c client.Client, live client.Reader, obj T, edits ...func(T)) error {
	key := client.ObjectKeyFromObject(obj)
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := live.Get(ctx, key, obj); err != nil {
			return err
		}
		for _, edit := range edits {
			edit(obj)
		}
		return c.Status().Update(ctx, obj)
	})
}
