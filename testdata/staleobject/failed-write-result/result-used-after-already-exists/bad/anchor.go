package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Anchor returns a reference to the ConfigMap that owns the objects of a release.
func Anchor(ctx context.Context, kube kubernetes.Interface, namespace, release string) (metav1.OwnerReference, error) {
	api := kube.CoreV1().ConfigMaps(namespace)
	want := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: release + "-anchor"}}
	anchor, err := api.Create(ctx, want, metav1.CreateOptions{}) // want failed-write-result
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return metav1.OwnerReference{}, err
	}
	return metav1.OwnerReference{
		APIVersion: "v1",
		Kind:       "ConfigMap",
		Name:       anchor.Name,
		UID:        anchor.UID,
	}, nil
}
