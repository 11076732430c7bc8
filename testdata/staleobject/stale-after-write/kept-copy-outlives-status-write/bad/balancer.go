package bad

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

const cleanupFinalizer = "example.com/balancer"

// Cloud releases the addresses of a load balancer.
type Cloud interface {
	Release(ctx context.Context, name string) error
}

type balancer struct {
	api typedcore.ServiceInterface
	svc *corev1.Service
}

// TearDown releases the balancer of a Service that is being deleted.
func TearDown(ctx context.Context, api typedcore.ServiceInterface, cloud Cloud, name string) error {
	svc, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	b := &balancer{api: api, svc: svc}
	if err := b.announce(ctx, "Releasing"); err != nil {
		return fmt.Errorf("announcing the release: %w", err)
	}
	if err := cloud.Release(ctx, name); err != nil {
		return err
	}
	return b.letGo(ctx)
}

func (b *balancer) announce(ctx context.Context, reason string) error {
	meta.SetStatusCondition(&b.svc.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: reason})
	_, err := b.api.UpdateStatus(ctx, b.svc, metav1.UpdateOptions{}) // want strict stale-after-write
	return err
}

func (b *balancer) letGo(ctx context.Context) error {
	b.svc.Finalizers = slices.DeleteFunc(b.svc.Finalizers, func(f string) bool { return f == cleanupFinalizer })
	_, err := b.api.Update(ctx, b.svc, metav1.UpdateOptions{})
	return err
}
