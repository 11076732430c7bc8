package store

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type failure struct{ cause error }

func (f *failure) Error() string { return "store: " + f.cause.Error() }

func Save(ctx context.Context, c client.Client, node *corev1.Node) error {
	if err := c.Update(ctx, node); err != nil {
		return &failure{err}
	}
	return nil
}
