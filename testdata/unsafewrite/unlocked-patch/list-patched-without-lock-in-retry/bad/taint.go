package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// AddTaint puts a taint on a node.
func AddTaint(ctx context.Context, c client.Client, name string, taint corev1.Taint) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		node := &corev1.Node{}
		if err := c.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
			return err
		}
		for _, have := range node.Spec.Taints {
			if have.MatchTaint(&taint) {
				return nil
			}
		}
		base := node.DeepCopy()
		node.Spec.Taints = append(node.Spec.Taints, taint)
		return c.Patch(ctx, node, client.MergeFrom(base)) // want unlocked-patch
	})
}
