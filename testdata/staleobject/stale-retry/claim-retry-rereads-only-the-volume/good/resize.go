package good

import (
	"context"
	"slices"

	pkgerrors "github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

type Resizer struct {
	core typedcore.CoreV1Interface
}

func NewResizer(cs kubernetes.Interface) *Resizer { return &Resizer{core: cs.CoreV1()} }

// Finish copies the capacity of the bound volume to its claim.
func (z *Resizer) Finish(ctx context.Context, ns, name string) error {
	claim, err := z.core.PersistentVolumeClaims(ns).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	volumeName := claim.Spec.VolumeName
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		volume, err := z.core.PersistentVolumes().Get(ctx, volumeName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		claim, err := z.core.PersistentVolumeClaims(ns).Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		return z.store(ctx, resized(claim, volume))
	})
}

func resized(claim *corev1.PersistentVolumeClaim, volume *corev1.PersistentVolume) *corev1.PersistentVolumeClaim {
	out := claim.DeepCopy()
	out.Status.Capacity = volume.Spec.Capacity.DeepCopy()
	out.Status.Conditions = slices.DeleteFunc(out.Status.Conditions, func(c corev1.PersistentVolumeClaimCondition) bool {
		return c.Type == corev1.PersistentVolumeClaimResizing
	})
	return out
}

func (z *Resizer) store(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	_, err := z.core.PersistentVolumeClaims(claim.Namespace).UpdateStatus(ctx, claim, metav1.UpdateOptions{})
	return pkgerrors.Wrapf(err, "storing capacity of %s", claim.Name)
}
