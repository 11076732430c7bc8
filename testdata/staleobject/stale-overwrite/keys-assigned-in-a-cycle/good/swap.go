package good

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Copy gives one ConfigMap the data of another, in either direction.
func Copy(ctx context.Context, c client.Client, from, to client.ObjectKey, turns int) error {
	for range turns {
		from.Name, to.Name = from.Name+"", to.Name+""
		from, to = to, from
	}
	source, target := &corev1.ConfigMap{}, &corev1.ConfigMap{}
	if err := errors.Join(c.Get(ctx, from, source), c.Get(ctx, to, target)); err != nil {
		return err
	}
	target.Data = source.Data
	return c.Update(ctx, target)
}
