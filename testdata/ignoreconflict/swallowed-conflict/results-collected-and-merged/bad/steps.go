package bad

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) mark(ctx context.Context, key client.ObjectKey) (ctrl.Result, error) {
	var node corev1.Node
	if err := r.Get(ctx, key, &node); err != nil {
		return ctrl.Result{}, err
	}
	node.Labels = map[string]string{"seen": "true"}
	err := r.Update(ctx, &node) // want swallowed-conflict
	if apierrors.IsConflict(err) {
		return ctrl.Result{RequeueAfter: time.Second}, nil
	}
	return ctrl.Result{}, err
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	_, err := r.mark(ctx, req.NamespacedName)
	return ctrl.Result{}, err
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Pod{}).Complete(r)
}
