// Package store edits the metadata of Secrets.
package store

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Annotate sets one annotation of a Secret.
func Annotate(ctx context.Context, secrets typedcorev1.SecretInterface, name, key, value string) error {
	secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, key, value)
	_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
	return err
}
