package good

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&appsv1.Deployment{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	deploy := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, deploy); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.admissible(ctx, deploy, client.DryRunAll); err != nil {
		return ctrl.Result{}, fmt.Errorf("pods of %s would be refused: %w", deploy.Name, err)
	}
	return ctrl.Result{}, nil
}

func (r *Reconciler) admissible(ctx context.Context, deploy *appsv1.Deployment, opts ...client.CreateOption) error {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: deploy.Namespace, Name: deploy.Name + "-trial"},
		Spec:       deploy.Spec.Template.Spec,
	}
	return r.Create(ctx, pod, opts...)
}
