package bad

import (
	"context"

	pkgerrors "github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct {
	client.Client
	Runner corev1.PodSpec
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&Script{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	script := &Script{}
	if err := r.Get(ctx, req.NamespacedName, script); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if script.Status.Approved && !script.Status.Finished {
		return ctrl.Result{}, r.launch(ctx, script)
	}
	return ctrl.Result{}, nil
}

func (r *Reconciler) launch(ctx context.Context, script *Script) error {
	id := metav1.ObjectMeta{Namespace: script.Namespace, Name: script.Name + "-run"}
	parts := []client.Object{
		&corev1.ConfigMap{ObjectMeta: id, Data: map[string]string{"script": script.Spec.Text}},
		&corev1.Pod{ObjectMeta: id, Spec: *r.Runner.DeepCopy()},
	}
	for _, part := range parts {
		if err := r.Create(ctx, part); err != nil { // want strict create-no-fallback
			return pkgerrors.Wrapf(err, "creating %T", part)
		}
	}
	return nil
}
