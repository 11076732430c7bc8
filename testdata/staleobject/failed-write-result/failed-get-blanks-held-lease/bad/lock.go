package bad

import (
	"context"
	"errors"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcoord "k8s.io/client-go/kubernetes/typed/coordination/v1"
)

var errTaken = errors.New("the lease has another holder")

type lock struct {
	api      typedcoord.LeaseInterface
	name, id string
	lease    *coordinationv1.Lease
}

// Hold renews a lease that id has won until that fails or ctx ends, then hands it back.
func Hold(ctx context.Context, api typedcoord.LeaseInterface, won *coordinationv1.Lease, id string) error {
	l := &lock{api: api, name: won.Name, id: id, lease: won}
	for {
		time.Sleep(2 * time.Second)
		err := l.renew(ctx)
		if errors.Is(err, errTaken) || apierrors.IsConflict(err) {
			return err
		}
		if err != nil {
			return errors.Join(err, l.write(context.WithoutCancel(ctx), "")) // want strict failed-write-result
		}
	}
}

func (l *lock) renew(ctx context.Context) error {
	var err error
	l.lease, err = l.api.Get(ctx, l.name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if holder := l.lease.Spec.HolderIdentity; holder == nil || *holder != l.id {
		return errTaken
	}
	return l.write(ctx, l.id)
}

func (l *lock) write(ctx context.Context, holder string) error {
	now := metav1.NowMicro()
	l.lease.Spec.HolderIdentity, l.lease.Spec.RenewTime = &holder, &now
	stored, err := l.api.Update(ctx, l.lease, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	l.lease = stored
	return nil
}
