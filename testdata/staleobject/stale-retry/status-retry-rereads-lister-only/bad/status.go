package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/util/retry"
)

// Publisher writes the addresses of load balancers to their Services.
type Publisher struct {
	API    kubernetes.Interface
	Lister corelisters.ServiceLister
}

// Publish stores the address of one Service.
func (p *Publisher) Publish(ctx context.Context, ns, name, address string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		seen, err := p.Lister.Services(ns).Get(name)
		if err != nil {
			return err
		}
		if in := seen.Status.LoadBalancer.Ingress; len(in) == 1 && in[0].IP == address {
			return nil
		}
		svc := seen.DeepCopy()
		svc.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: address}}
		_, err = p.API.CoreV1().Services(ns).UpdateStatus(ctx, svc, metav1.UpdateOptions{}) // want strict stale-retry
		return err
	})
}
