package roster

import (
	"context"

	"github.com/cenkalti/backoff/v4"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

const namespace, name = "access", "roster"

// Load reads the table, which maps each user to a role.
func Load(ctx context.Context, cs kubernetes.Interface) (*corev1.ConfigMap, error) {
	table, err := cs.CoreV1().ConfigMaps(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if table.Data == nil {
		table.Data = map[string]string{}
	}
	return table, nil
}

// Save writes the table back.
func Save(ctx context.Context, cs kubernetes.Interface, table *corev1.ConfigMap) error {
	_, err := cs.CoreV1().ConfigMaps(namespace).Update(ctx, table, metav1.UpdateOptions{})
	return err
}

// SavePatiently is Save with backoff on conflicts.
func SavePatiently(ctx context.Context, cs kubernetes.Interface, table *corev1.ConfigMap) error {
	policy := backoff.WithContext(backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 6), ctx)
	return backoff.Retry(func() error {
		err := Save(ctx, cs, table) // want stale-retry
		if err != nil && !apierrors.IsConflict(err) {
			return backoff.Permanent(err)
		}
		return err
	}, policy)
}
