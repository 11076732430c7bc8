package good

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Outcome struct {
	Result ctrl.Result
	Err    error
}

func (o *Outcome) Again() *Outcome {
	o.Result = ctrl.Result{RequeueAfter: time.Second}
	return o
}

func Save(ctx context.Context, c client.Client, secret *corev1.Secret) *Outcome {
	outcome := &Outcome{}
	err := c.Update(ctx, secret)
	if apierrors.IsConflict(err) {
		return outcome.Again()
	}
	outcome.Err = err
	return outcome
}
