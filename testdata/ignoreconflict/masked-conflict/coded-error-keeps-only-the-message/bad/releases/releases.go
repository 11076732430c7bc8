package releases

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Error struct {
	Op     string
	Detail string
}

func (e *Error) Error() string { return e.Op + ": " + e.Detail }

func fail(op string, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Op: op, Detail: err.Error()}
}

type Driver struct{ Secrets typedcore.SecretInterface }

func (d Driver) SetState(ctx context.Context, name, state string) error {
	s, err := d.Secrets.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return fail("get", err)
	}
	metav1.SetMetaDataLabel(&s.ObjectMeta, "state", state)
	_, err = d.Secrets.Update(ctx, s, metav1.UpdateOptions{})
	return fail("update", err)
}
