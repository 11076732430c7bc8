package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Attach creates a Secret that goes when the ConfigMap does.
func Attach(ctx context.Context, maps typedcore.ConfigMapInterface, c client.Client, name string) error {
	cm, err := maps.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{}) // want failed-write-result
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	owner := metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: cm.Name, UID: cm.UID}
	return c.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{GenerateName: "key-", OwnerReferences: []metav1.OwnerReference{owner}}})
}
