package bad

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type Fanout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              struct {
		Regions  string `json:"regions,omitempty"`
		Revision string `json:"revision,omitempty"`
	} `json:"spec"`
}

func (in *Fanout) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var f Fanout
	if err := r.Get(ctx, req.NamespacedName, &f); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.writeChildren(ctx, &f)
	return ctrl.Result{}, nil
}

func (r *Reconciler) writeChildren(ctx context.Context, f *Fanout) {
	for _, region := range strings.Fields(f.Spec.Regions) {
		logger := ctrl.LoggerFrom(ctx).WithValues("region", region)
		child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: f.Name + "-" + region}}
		op, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error { // want dropped-write-error
			child.Data = map[string]string{"region": region, "revision": f.Spec.Revision}
			return controllerutil.SetControllerReference(f, child, r.Scheme())
		})
		if err != nil {
			logger.Error(err, "writing child")
			continue
		}
		logger.Info("child in place", "operation", op)
	}
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&Fanout{}).Complete(r)
}
