package bad

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type NodeReconciler struct {
	client.Client
	Gate client.ObjectKey
}

func (r *NodeReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Node{}).Complete(r)
}

func (r *NodeReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	node := &corev1.Node{}
	if err := r.Get(ctx, req.NamespacedName, node); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, r.note(ctx, node.Name, node.Spec.Unschedulable)
}

func (r *NodeReconciler) note(ctx context.Context, node string, cordoned bool) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		gate := &Gate{}
		if err := r.Get(ctx, r.Gate, gate); err != nil {
			return err
		}
		patch := client.MergeFrom(gate.DeepCopy())
		gate.Status.Cordoned = withMember(gate.Status.Cordoned, node, cordoned)
		return r.Status().Patch(ctx, gate, patch) // want unlocked-patch
	})
}

func withMember(list []string, name string, member bool) []string {
	list = slices.DeleteFunc(list, func(s string) bool { return s == name })
	if member {
		list = append(list, name)
	}
	slices.Sort(list)
	return list
}
