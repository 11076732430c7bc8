package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const inUse = "example.com/attached"

// Detached lets a claim be deleted once no machine uses it.
func Detached(ctx context.Context, c client.Client, key client.ObjectKey) error {
	claim := &corev1.PersistentVolumeClaim{}
	if err := c.Get(ctx, key, claim); err != nil {
		return client.IgnoreNotFound(err)
	}
	if !controllerutil.RemoveFinalizer(claim, inUse) {
		return nil
	}
	return patchClaim(ctx, c, claim) // want lost-mutation
}

func patchClaim(ctx context.Context, c client.Client, claim *corev1.PersistentVolumeClaim) error {
	base := claim.DeepCopy()
	patch := client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})
	if err := c.Patch(ctx, claim, patch); err != nil {
		return fmt.Errorf("patching claim %s: %w", claim.Name, err)
	}
	klog.InfoS("Claim patched", "claim", klog.KObj(claim))
	return nil
}
