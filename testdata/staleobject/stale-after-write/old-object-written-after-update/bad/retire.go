package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Retire keeps a volume's data and says why in its status.
func Retire(ctx context.Context, kube kubernetes.Interface, name, reason string) error {
	api := kube.CoreV1().PersistentVolumes()
	volume, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	volume.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain
	_, err = api.Update(ctx, volume, metav1.UpdateOptions{}) // want stale-after-write
	if err != nil {
		return err
	}
	volume.Status.Message = reason
	_, err = api.UpdateStatus(ctx, volume, metav1.UpdateOptions{})
	return err
}
