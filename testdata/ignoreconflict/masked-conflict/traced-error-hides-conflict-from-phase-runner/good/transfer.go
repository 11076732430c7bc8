package good

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/fixtures/ignoreconflict/masked-conflict/traced-error-hides-conflict-from-phase-runner/good/traced"
)

type Transfer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              struct {
		Claim string `json:"claim,omitempty"`
	} `json:"spec"`
	Status struct {
		Phase  string `json:"phase,omitempty"`
		Reason string `json:"reason,omitempty"`
	} `json:"status"`
}

func (in *Transfer) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	t := &Transfer{}
	if err := r.Get(ctx, req.NamespacedName, t); err != nil || t.Status.Phase != "" {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	t.Status.Phase = "Prepared"
	if err := r.markClaim(ctx, t); err != nil {
		if apierrors.IsConflict(err) {
			return ctrl.Result{RequeueAfter: 200 * time.Millisecond}, nil
		}
		t.Status.Phase, t.Status.Reason = "Failed", err.Error()
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, t))
	}
	return ctrl.Result{}, r.Status().Update(ctx, t)
}

func (r *Reconciler) markClaim(ctx context.Context, t *Transfer) error {
	pvc := &corev1.PersistentVolumeClaim{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: t.Namespace, Name: t.Spec.Claim}, pvc); err != nil {
		return traced.Wrap("find claim", err)
	}
	metav1.SetMetaDataLabel(&pvc.ObjectMeta, "example.com/transfer", t.Name)
	return traced.Wrap("mark claim", r.Update(ctx, pvc))
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&Transfer{}).Complete(r)
}
