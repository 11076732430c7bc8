package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Replicator struct {
	Hub, Spoke client.Client
}

func (r *Replicator) Copy(ctx context.Context, key client.ObjectKey) error {
	var src corev1.ConfigMap
	if err := r.Hub.Get(ctx, key, &src); err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var dst corev1.ConfigMap
		if err := r.Spoke.Get(ctx, key, &dst); err != nil {
			return err
		}
		out := src.DeepCopy()
		out.UID, out.ResourceVersion = dst.UID, dst.ResourceVersion
		out.ManagedFields, out.OwnerReferences = nil, nil
		return r.Spoke.Update(ctx, out)
	})
}
