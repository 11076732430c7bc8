package good

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/fixtures/ignoreconflict/masked-conflict/flattened-member-defeats-aggregate-conflict-walker/good/quiet"
)

type tenants struct{ client.Client }

func (r *tenants) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	roll := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, roll); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var failures []error
	for name, tenant := range roll.Data {
		ns := &corev1.Namespace{}
		if err := r.Get(ctx, client.ObjectKey{Name: name}, ns); err != nil {
			failures = append(failures, err)
			continue
		}
		metav1.SetMetaDataLabel(&ns.ObjectMeta, "example.com/tenant", tenant)
		if err := r.Update(ctx, ns); err != nil {
			failures = append(failures, fmt.Errorf("assigning %s to %s: %w", name, tenant, err))
		}
	}
	return ctrl.Result{}, utilerrors.NewAggregate(failures)
}

func Add(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&corev1.ConfigMap{}).
		Complete(quiet.Reconciler{Inner: &tenants{mgr.GetClient()}})
}
