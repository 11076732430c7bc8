package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

func Apply(ctx context.Context, secrets typedcore.SecretInterface, want *corev1.Secret) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := secrets.Get(ctx, want.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		inherit(&want.ObjectMeta, stored.ObjectMeta)
		_, err = secrets.Update(ctx, want, metav1.UpdateOptions{})
		return err
	})
}

func inherit(to *metav1.ObjectMeta, from metav1.ObjectMeta) {
	to.ResourceVersion, to.Finalizers = from.ResourceVersion, from.Finalizers
}

func Replace(ctx context.Context, secrets typedcore.SecretInterface, want *corev1.Secret) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := secrets.Get(ctx, want.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		stamp(want, stored.ResourceVersion)
		_, err = secrets.Update(ctx, want, metav1.UpdateOptions{})
		return err
	})
}

func stamp(secret *corev1.Secret, version string) { secret.ResourceVersion = version }
