package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Agent struct {
	client.Client
	known []corev1.NodeAddress
}

func (a *Agent) Restore(checkpoint *corev1.Node) {
	for _, address := range checkpoint.Status.Addresses {
		a.known = append(a.known, address)
	}
}

func (a *Agent) discover() (found []corev1.NodeAddress) {
	for _, address := range a.known {
		found = append(found, address)
	}
	return found
}

func (a *Agent) Report(ctx context.Context, key client.ObjectKey) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var node corev1.Node
		if err := a.Get(ctx, key, &node); err != nil {
			return err
		}
		base := node.DeepCopy()
		node.Status.Addresses = a.discover()
		return a.Status().Patch(ctx, &node, client.MergeFrom(base))
	})
}
