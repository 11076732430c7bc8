package bad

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
		_, err = secrets.Update(ctx, want, metav1.UpdateOptions{}) // want stale-retry
		return err
	})
}

func inherit(to *metav1.ObjectMeta, from metav1.ObjectMeta) {
	to.Finalizers = from.Finalizers
}
