package bad

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&Pool{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	pool := &Pool{}
	if err := r.Get(ctx, req.NamespacedName, pool); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !pool.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if pool.Status.Phase == "" {
		seedConditions(pool)
	}
	if err := r.protect(ctx, pool); err != nil {
		return ctrl.Result{}, err
	}
	pool.Status.Phase = "Active"
	return ctrl.Result{}, r.Status().Update(ctx, pool) // want lost-mutation
}

func seedConditions(pool *Pool) {
	for _, kind := range []string{"Available", "Degraded"} {
		meta.SetStatusCondition(&pool.Status.Conditions, metav1.Condition{Type: kind, Status: metav1.ConditionUnknown, Reason: "New"})
	}
}

func (r *Reconciler) protect(ctx context.Context, pool *Pool) error {
	if !controllerutil.AddFinalizer(pool, "example.com/pool") {
		return nil
	}
	return r.Update(ctx, pool)
}
