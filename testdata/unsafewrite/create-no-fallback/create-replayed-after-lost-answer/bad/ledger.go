package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

// Ledger keeps the state of one owner in a ConfigMap.
type Ledger struct {
	api     typedcorev1.ConfigMapInterface
	current *corev1.ConfigMap
}

// Start stores the first state of a new owner.
func (l *Ledger) Start(ctx context.Context, owner metav1.OwnerReference, data map[string]string) error {
	want := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Name:            "ledger-" + owner.Name,
			OwnerReferences: []metav1.OwnerReference{owner},
		},
		Data: data,
	}
	var stored *corev1.ConfigMap
	err := resend(func() (err error) {
		stored, err = l.api.Create(ctx, want, metav1.CreateOptions{}) // want create-no-fallback
		return err
	})
	if err != nil {
		return fmt.Errorf("starting ledger %s: %w", want.Name, err)
	}
	l.current = stored
	return nil
}

// resend repeats a request whose answer never arrived.
func resend(request func() error) error {
	return retry.OnError(retry.DefaultBackoff, unanswered, request)
}

func unanswered(err error) bool {
	return apierrors.IsTimeout(err) || utilnet.IsProbableEOF(err) || utilnet.IsConnectionReset(err)
}
