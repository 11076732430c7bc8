package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Pod{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	pod := &corev1.Pod{}
	if err := r.Get(ctx, req.NamespacedName, pod); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.enrol(ctx, pod)
	return ctrl.Result{}, r.Status().Update(ctx, pod)
}

func (r *Reconciler) enrol(ctx context.Context, pod *corev1.Pod) {
	var failure error
	defer func() {
		if failure != nil {
			pod.Status = corev1.PodStatus{Phase: corev1.PodFailed, Message: failure.Error()}
		}
	}()
	roll := &corev1.ConfigMap{}
	if failure = r.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: "roll"}, roll); failure != nil {
		return
	}
	roll.Data[pod.Name] = "present"
	failure = r.Update(ctx, roll) // want strict terminal-conflict
}
