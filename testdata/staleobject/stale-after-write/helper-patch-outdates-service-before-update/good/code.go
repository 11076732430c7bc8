package good

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Balancer struct {
	Services typedcore.ServiceInterface
}

// Assign gives a Service its address.
func (b *Balancer) Assign(ctx context.Context, name, pool, ip string) error {
	svc, err := b.Services.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if err := b.notePool(ctx, svc, pool); err != nil {
		return err
	}
	svc.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: ip}}
	_, err = b.Services.UpdateStatus(ctx, svc, metav1.UpdateOptions{})
	return err
}

func (b *Balancer) notePool(ctx context.Context, svc *corev1.Service, pool string) error {
	body := fmt.Appendf(nil, `{"metadata":{"annotations":{"example.com/pool":%q}}}`, pool)
	stored, err := b.Services.Patch(ctx, svc.Name, types.MergePatchType, body, metav1.PatchOptions{})
	if err == nil {
		*svc = *stored
	}
	return err
}
