package good

import (
	"context"
	"errors"
	"log"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Namespace{}).Complete(r)
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var pods corev1.PodList
	if err := r.List(ctx, &pods, client.InNamespace(req.Name)); err != nil {
		return ctrl.Result{}, err
	}
	if r.count(ctx, pods.Items) > 0 || len(r.collect(ctx, pods.Items)) > 0 {
		return ctrl.Result{}, errors.New("some pods are left")
	}
	return ctrl.Result{}, nil
}

func bump(n *int) { *n++ }

func (r *Reconciler) count(ctx context.Context, pods []corev1.Pod) int {
	left := 0
	for i := range pods {
		pods[i].Labels["example.com/counted"] = "true"
		if err := r.Update(ctx, &pods[i]); err != nil {
			log.Print(err)
			bump(&left)
		}
	}
	return left
}

func (r *Reconciler) collect(ctx context.Context, pods []corev1.Pod) []string {
	var left []string
	for i := range pods {
		pods[i].Labels["example.com/collected"] = "true"
		if err := r.Update(ctx, &pods[i]); err != nil {
			log.Print(err)
			left = append(left, pods[i].Name)
		}
	}
	return left
}
