package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Tenant holds its namespace by value.
type Tenant struct {
	corev1.Namespace
	API typedcore.NamespaceInterface
}

func (t *Tenant) keep(stored *corev1.Namespace) { t.Namespace = *stored }

// Open writes the status and then the labels.
func (t *Tenant) Open(ctx context.Context) error {
	next := t.Namespace.DeepCopy()
	next.Status.Phase = corev1.NamespaceActive
	stored, err := t.API.UpdateStatus(ctx, next, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	t.keep(stored)
	next = t.Namespace.DeepCopy()
	next.Labels["example.com/open"] = "true"
	_, err = t.API.Update(ctx, next, metav1.UpdateOptions{})
	return err
}
