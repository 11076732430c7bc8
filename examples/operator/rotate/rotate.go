// Package rotate replaces the token in a Secret.
package rotate

import (
	"context"
	"crypto/rand"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"

	"example.com/operator/store"
)

// Rotator works on the Secrets of one namespace.
type Rotator struct {
	Secrets typedcorev1.SecretInterface
}

// Handle gives the Secret a new token and tells its readers to reload it.
func (r Rotator) Handle(ctx context.Context, name string) error {
	if err := r.replaceToken(ctx, name, rand.Text()); err != nil {
		return err
	}
	return r.announce(ctx, name)
}

func (r Rotator) replaceToken(ctx context.Context, name, token string) error {
	secret, err := r.Secrets.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret.StringData = map[string]string{"token": token}
		_, err := r.Secrets.Update(ctx, secret, metav1.UpdateOptions{})
		return err
	})
}

func (r Rotator) announce(ctx context.Context, name string) error {
	err := store.Annotate(ctx, r.Secrets, name, "example.com/reload", "true")
	if apierrors.IsConflict(err) {
		return nil
	}
	return err
}
