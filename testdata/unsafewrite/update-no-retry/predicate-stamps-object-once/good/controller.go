package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	klog "k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Pod{}).WithEventFilter(predicate.Funcs{
		DeleteFunc: func(e event.DeleteEvent) bool {
			if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
				return r.release(context.Background(), e.Object.GetName())
			}); err != nil {
				klog.ErrorS(err, "Cannot release the address", "pod", e.Object.GetName())
			}
			return false
		},
	}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	klog.InfoS("Pod seen", "pod", req.Name)
	return ctrl.Result{}, nil
}

func (r *Reconciler) release(ctx context.Context, pod string) error {
	pool := &corev1.ConfigMap{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: "net", Name: "addresses"}, pool); err != nil {
		return err
	}
	delete(pool.Data, pod)
	return r.Update(ctx, pool)
}
