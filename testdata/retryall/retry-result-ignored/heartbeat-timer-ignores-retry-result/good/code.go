package good

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

// Beacon shows that a replica is alive.
type Beacon struct {
	Kube      kubernetes.Interface
	Namespace string
	Name      string
}

// Start renews the lease in the background until ctx ends.
func (b *Beacon) Start(ctx context.Context) {
	go wait.UntilWithContext(ctx, b.beat, 10*time.Second)
}

func (b *Beacon) beat(ctx context.Context) {
	leases := b.Kube.CoordinationV1().Leases(b.Namespace)
	retry.RetryOnConflict(retry.DefaultRetry, func() error {
		lease, err := leases.Get(ctx, b.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		now := metav1.NowMicro()
		lease.Spec.RenewTime = &now
		_, err = leases.Update(ctx, lease, metav1.UpdateOptions{})
		return err
	})
}
