package good

import (
	"context"
	"log"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var config corev1.ConfigMap
	if err := r.Get(ctx, req.NamespacedName, &config); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	stamp(ctx, r.Client, &config, nil)
	return ctrl.Result{}, nil
}

// stamp serves two controllers, each of which passes its own kind.
func stamp(ctx context.Context, c client.Client, config *corev1.ConfigMap, secret *corev1.Secret) {
	if config != nil {
		config.Labels = map[string]string{"seen": "true"}
		if err := c.Update(ctx, config); err != nil { // want strict dropped-write-error
			log.Print(err)
		}
	}
	if secret != nil {
		secret.Labels = map[string]string{"seen": "true"}
		if err := c.Update(ctx, secret); err != nil { // want strict dropped-write-error
			log.Print(err)
		}
	}
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).Complete(r)
}
