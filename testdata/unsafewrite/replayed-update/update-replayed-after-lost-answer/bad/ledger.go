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

// Ledger keeps the state of one owner in a ConfigMap. It is the only writer.
type Ledger struct {
	api     typedcorev1.ConfigMapInterface
	current *corev1.ConfigMap
}

// Open loads an existing ledger.
func Open(ctx context.Context, api typedcorev1.ConfigMapInterface, name string) (*Ledger, error) {
	current, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return &Ledger{api: api, current: current}, nil
}

// Save replaces the stored state.
func (l *Ledger) Save(ctx context.Context, data map[string]string) error {
	want := l.current.DeepCopy()
	want.Data = data
	var stored *corev1.ConfigMap
	err := resend(func() (err error) {
		stored, err = l.api.Update(ctx, want, metav1.UpdateOptions{}) // want replayed-update
		return err
	})
	if err != nil {
		return fmt.Errorf("saving ledger %s: %w", want.Name, err)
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
