package bad

import (
	"context"

	pkgerrors "github.com/pkg/errors"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type finisher func(ctx context.Context, outcome error) error

// Operations runs slow cloud calls off the caller's goroutine.
type Operations struct {
	Kube client.Client
	Live client.Reader
}

// Provision starts work and returns at once.
func (o *Operations) Provision(key client.ObjectKey, work func(context.Context) error) {
	inBackground(work, o.reportTo(key))
}

func inBackground(work func(context.Context) error, finish finisher) {
	go func() {
		ctx := context.Background()
		if err := finish(ctx, work(ctx)); err != nil { // want update-no-retry
			klog.ErrorS(err, "Cannot report the end of an operation")
		}
	}()
}

func (o *Operations) reportTo(key client.ObjectKey) finisher {
	return func(ctx context.Context, outcome error) error {
		text := "succeeded"
		if outcome != nil {
			text = outcome.Error()
		}
		bucket := &Bucket{}
		if err := o.Live.Get(ctx, key, bucket); err != nil {
			return client.IgnoreNotFound(err)
		}
		bucket.Status.LastOutcome = text
		return pkgerrors.Wrapf(o.Kube.Status().Update(ctx, bucket), "status of %s", key)
	}
}
