package bad

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var draining = corev1.Taint{Key: "example.com/draining", Effect: corev1.TaintEffectNoSchedule}

func worthRepeating(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsTooManyRequests(err)
}

func isDraining(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&draining) })
}

// MarkDraining taints the named nodes in parallel.
func MarkDraining(ctx context.Context, c client.Client, names []string) error {
	results := make([]error, len(names))
	workqueue.ParallelizeUntil(ctx, 8, len(names), func(i int) {
		key := client.ObjectKey{Name: names[i]}
		node := &corev1.Node{}
		if err := retry.OnError(retry.DefaultBackoff, worthRepeating, func() error {
			return c.Get(ctx, key, node)
		}); err != nil {
			results[i] = client.IgnoreNotFound(err)
			return
		}
		if isDraining(node) {
			return
		}
		base := node.DeepCopy()
		node.Spec.Taints = append(node.Spec.Taints, draining)
		err := retry.OnError(retry.DefaultBackoff, worthRepeating, func() error {
			return c.Patch(ctx, node, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})) // want stale-retry
		})
		results[i] = client.IgnoreNotFound(err)
	})
	return errors.Join(results...)
}
