package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/fixtures/unsafewrite/create-no-fallback/probe-pod-with-random-suffix/good/naming"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Node{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	node := &corev1.Node{}
	if err := r.Get(ctx, req.NamespacedName, node); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if node.Labels["example.com/probe"] != "true" {
		return ctrl.Result{}, nil
	}
	pod := &corev1.Pod{Spec: corev1.PodSpec{
		NodeName:      node.Name,
		RestartPolicy: corev1.RestartPolicyNever,
		Containers:    []corev1.Container{{Name: "probe", Image: "probe:1"}},
	}}
	pod.SetNamespace("probes")
	pod.SetName(naming.For("probe"))
	return ctrl.Result{}, r.Create(ctx, pod)
}
