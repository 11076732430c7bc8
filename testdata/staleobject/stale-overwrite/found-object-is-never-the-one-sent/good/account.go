package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// wanted returns the account to use, and whether it is the user's own.
func wanted(ctx context.Context, c client.Client, namespace, own string) (*corev1.ServiceAccount, bool, error) {
	if own == "" {
		return &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "managed"}}, false, nil
	}
	found := &corev1.ServiceAccount{}
	if err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: own}, found); err != nil {
		return nil, true, err
	}
	return found, true, nil
}

func Ensure(ctx context.Context, c client.Client, namespace, own string) error {
	account, foreign, err := wanted(ctx, c, namespace, own)
	if err != nil || foreign {
		return err
	}
	stored := &corev1.ServiceAccount{}
	if err := c.Get(ctx, client.ObjectKeyFromObject(account), stored); err != nil {
		return err
	}
	account.SetResourceVersion(stored.GetResourceVersion())
	return c.Update(ctx, account) // want strict stale-overwrite
}
