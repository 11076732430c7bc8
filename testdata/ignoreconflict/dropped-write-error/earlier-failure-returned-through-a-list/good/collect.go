package good

import (
	"context"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) sync(ctx context.Context, key client.ObjectKey) error {
	var node corev1.Node
	if err := r.Get(ctx, key, &node); err != nil {
		return err
	}
	err := r.Delete(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: key.Name}})
	if err != nil {
		node.Status.Phase = corev1.NodePending
		if noteErr := r.Status().Update(ctx, &node); noteErr != nil {
			log.Print(noteErr)
		}
		return err
	}
	return nil
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var problems field.ErrorList
	if err := r.sync(ctx, req.NamespacedName); err != nil {
		problems = append(problems, field.InternalError(field.NewPath("sync"), err))
	}
	if len(problems) > 0 {
		return ctrl.Result{}, problems.ToAggregate()
	}
	return ctrl.Result{}, nil
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Pod{}).Complete(r)
}
