package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Mirror copies Secrets into further namespaces.
type Mirror struct {
	Client  client.Client
	Targets []string
}

// SetupWithManager registers the reconciler.
func (m *Mirror) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Secret{}).Complete(m)
}

// Reconcile copies one Secret.
func (m *Mirror) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	logger := ctrl.LoggerFrom(ctx)
	err := m.fanOut(ctx, req) // want strict masked-conflict
	switch {
	case err == nil:
	case apierrors.IsConflict(err):
		logger.V(2).Info("a copy changed meanwhile", "reason", err)
	default:
		logger.Error(err, "copying failed")
	}
	return ctrl.Result{}, err
}

func (m *Mirror) fanOut(ctx context.Context, req ctrl.Request) error {
	origin := &corev1.Secret{}
	if err := m.Client.Get(ctx, req.NamespacedName, origin); err != nil {
		return client.IgnoreNotFound(err)
	}
	if origin.Labels["example.com/mirror"] != "true" {
		return nil
	}
	var failures []error
	for _, ns := range m.Targets {
		twin := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: origin.Name}}
		if _, err := controllerutil.CreateOrUpdate(ctx, m.Client, twin, func() error {
			twin.Data = origin.Data
			return nil
		}); err != nil {
			failures = append(failures, fmt.Errorf("namespace %s: %w", ns, err))
		}
	}
	return utilerrors.NewAggregate(failures)
}
