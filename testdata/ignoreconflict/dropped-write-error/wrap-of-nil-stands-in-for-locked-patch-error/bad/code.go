package bad

import (
	"context"

	pkgerrors "github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const finalizer = "example.com/backup"

// Protect keeps a claim until its backup is made.
func Protect(ctx context.Context, c client.Client, key client.ObjectKey) error {
	claim := &corev1.PersistentVolumeClaim{}
	err := c.Get(ctx, key, claim)
	if err != nil {
		return pkgerrors.Wrap(err, "reading claim")
	}
	base := claim.DeepCopy()
	if !controllerutil.AddFinalizer(claim, finalizer) {
		return nil
	}
	patch := client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})
	if patchErr := c.Patch(ctx, claim, patch); patchErr != nil { // want dropped-write-error
		return pkgerrors.Wrapf(err, "protecting claim %s", key)
	}
	return nil
}
