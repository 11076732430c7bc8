package bad

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

type Upgrade struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              struct {
		Target string `json:"target,omitempty"`
	} `json:"spec"`
	Status struct {
		Ready   bool   `json:"ready,omitempty"`
		Message string `json:"message,omitempty"`
	} `json:"status"`
}

func (in *Upgrade) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

type Reconciler struct {
	client.Client
	Migrate func(ctx context.Context, target string) error
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	up := &Upgrade{}
	if err = r.Get(ctx, req.NamespacedName, up); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		up.Status.Ready, up.Status.Message = err == nil, ""
		if err != nil {
			up.Status.Message = err.Error()
		}
		if err := r.Status().Update(ctx, up); err != nil { // want dropped-write-error
			ctrl.LoggerFrom(ctx).Error(err, "recording outcome")
		}
	}()
	return ctrl.Result{}, r.Migrate(ctx, up.Spec.Target)
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&Upgrade{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Owns(&Upgrade{}).
		Complete(r)
}
