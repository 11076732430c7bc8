package good

import (
	"context"
	"fmt"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Partition moves the rollout boundary of a StatefulSet.
func Partition(ctx context.Context, c client.Client, key client.ObjectKey, arg string) error {
	n, err := strconv.ParseInt(arg, 10, 32)
	if err != nil {
		return fmt.Errorf("bad partition %q: %w", arg, err)
	}
	boundary := int32(n)
	retryErr := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var set appsv1.StatefulSet
		if err := c.Get(ctx, key, &set); err != nil {
			return err
		}
		set.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: &boundary}
		return c.Update(ctx, &set)
	})
	if retryErr != nil {
		return fmt.Errorf("moving partition of %s: %w", key, retryErr)
	}
	fmt.Printf("%s: partition is now %d\n", key, boundary)
	return nil
}
