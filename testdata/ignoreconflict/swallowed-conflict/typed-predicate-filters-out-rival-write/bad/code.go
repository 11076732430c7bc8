package bad

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

type Mirror struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              struct {
		Target string `json:"target,omitempty"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase,omitempty"`
	} `json:"status"`
}

func (in *Mirror) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	m := &Mirror{}
	if err := r.Get(ctx, req.NamespacedName, m); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	m.Status.Phase = "Following " + m.Spec.Target
	err := r.Status().Update(ctx, m) // want swallowed-conflict
	switch apierrors.ReasonForError(err) {
	case metav1.StatusReasonNotFound:
		return ctrl.Result{}, nil
	case metav1.StatusReasonConflict:
		ctrl.LoggerFrom(ctx).V(1).Info("mirror changed meanwhile")
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, err
}

// Add registers the controller.
func Add(mgr ctrl.Manager) error {
	c, err := controller.New("mirror", mgr, controller.Options{Reconciler: &Reconciler{mgr.GetClient()}})
	if err != nil {
		return err
	}
	retargeted := predicate.TypedFuncs[*Mirror]{
		UpdateFunc: func(e event.TypedUpdateEvent[*Mirror]) bool {
			return e.ObjectOld.Spec.Target != e.ObjectNew.Spec.Target
		},
	}
	return c.Watch(source.Kind(mgr.GetCache(), &Mirror{}, &handler.TypedEnqueueRequestForObject[*Mirror]{}, retargeted))
}
