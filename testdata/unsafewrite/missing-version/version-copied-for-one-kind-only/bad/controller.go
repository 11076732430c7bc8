package bad

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&appsv1.StatefulSet{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	set := &appsv1.StatefulSet{}
	if err := r.Get(ctx, req.NamespacedName, set); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var failures []error
	for _, want := range companions(set) {
		failures = append(failures, r.apply(ctx, want))
	}
	return ctrl.Result{}, errors.Join(failures...)
}

func companions(set *appsv1.StatefulSet) []client.Object {
	id := metav1.ObjectMeta{Namespace: set.Namespace, Name: set.Name}
	one := intstr.FromInt32(1)
	return []client.Object{
		&corev1.Service{ObjectMeta: id, Spec: corev1.ServiceSpec{Selector: set.Spec.Template.Labels, Ports: []corev1.ServicePort{{Port: 80}}}},
		&policyv1.PodDisruptionBudget{ObjectMeta: id, Spec: policyv1.PodDisruptionBudgetSpec{Selector: set.Spec.Selector, MaxUnavailable: &one}},
	}
}

func (r *Reconciler) apply(ctx context.Context, want client.Object) error {
	stored := want.DeepCopyObject().(client.Object)
	err := r.Get(ctx, client.ObjectKeyFromObject(want), stored)
	if apierrors.IsNotFound(err) {
		return client.IgnoreAlreadyExists(r.Create(ctx, want))
	}
	if err != nil {
		return err
	}
	if svc, ok := want.(*corev1.Service); ok {
		svc.Spec.ClusterIP = stored.(*corev1.Service).Spec.ClusterIP
		svc.ResourceVersion = stored.GetResourceVersion()
	}
	return r.Update(ctx, want) // want strict missing-version
}
