package good

import (
	"context"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/fixtures/staleobject/lost-mutation/generic-saver-reloads-edited-status/good/store"
)

type Reconciler struct {
	client.Client
	Live   client.Reader
	Upload func(ctx context.Context, target string) (int64, error)
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&Backup{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	b := &Backup{}
	if err := r.Get(ctx, req.NamespacedName, b); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if b.Status.Phase == "Completed" {
		return ctrl.Result{}, nil
	}
	n, err := r.Upload(ctx, b.Spec.Target)
	if err != nil {
		return ctrl.Result{}, fmt.Errorf("uploading: %w", err)
	}
	return ctrl.Result{}, store.Status(ctx, r.Client, r.Live, b, func(b *Backup) { complete(b, n) })
}

func complete(b *Backup, n int64) {
	b.Status.Phase = "Completed"
	b.Status.Bytes = n
}
