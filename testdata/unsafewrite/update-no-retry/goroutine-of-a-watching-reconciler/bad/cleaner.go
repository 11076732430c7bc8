package bad

import (
	"context"
	"log"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Cleaner struct{ client.Client }

func (c *Cleaner) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Namespace{}).Complete(c)
}

func (c *Cleaner) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	secret := &corev1.Secret{}
	if err := c.Get(ctx, req.NamespacedName, secret); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	go c.release(ctx, secret)
	return ctrl.Result{}, nil
}

func (c *Cleaner) release(ctx context.Context, secret *corev1.Secret) {
	secret.Finalizers = nil
	if err := c.Update(ctx, secret); err != nil { // want update-no-retry
		log.Print(err)
	}
}
