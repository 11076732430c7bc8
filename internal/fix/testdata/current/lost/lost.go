package lost

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type Swallows struct{ client.Client }

func (r *Swallows) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	node := &corev1.Node{}
	if err := r.Get(ctx, req.NamespacedName, node); err != nil {
		return reconcile.Result{}, err
	}
	node.Spec.Unschedulable = true
	if err := r.Update(ctx, node); err != nil {
		if apierrors.IsConflict(err) {
			return reconcile.Result{}, nil
		}
		return reconcile.Result{}, err
	}
	node.Status.Phase = corev1.NodeRunning
	if err := r.Status().Update(ctx, node); err != nil && !apierrors.IsConflict(err) {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, nil
}

type Logs struct{ client.Client }

func (r *Logs) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	node := &corev1.Node{}
	if err := r.Get(ctx, req.NamespacedName, node); err != nil {
		return reconcile.Result{}, err
	}
	node.Spec.Unschedulable = true
	if err := r.Update(ctx, node); apierrors.IsConflict(err) {
		// Someone else was faster.
		log.FromContext(ctx).V(1).Info("node changed")
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, nil
}

type Defers struct{ client.Client }

func (r *Defers) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	node := &corev1.Node{}
	if err := r.Get(ctx, req.NamespacedName, node); err != nil {
		return reconcile.Result{}, err
	}
	defer func() {
		if err := r.Status().Update(ctx, node); err != nil && !apierrors.IsConflict(err) {
			log.FromContext(ctx).Error(err, "saving status")
		}
	}()
	node.Status.Phase = corev1.NodeRunning
	return reconcile.Result{}, nil
}

type Terminal struct{ client.Client }

func (r *Terminal) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	node := &corev1.Node{}
	if err := r.Get(ctx, req.NamespacedName, node); err != nil {
		return reconcile.Result{}, err
	}
	node.Spec.Unschedulable = true
	if err := r.Update(ctx, node); err != nil {
		return reconcile.Result{}, reconcile.TerminalError(fmt.Errorf("cordoning: %w", err))
	}
	return reconcile.Result{}, nil
}

func Discards(ctx context.Context, c client.Client, key client.ObjectKey) (int, error) {
	node := &corev1.Node{}
	if err := c.Get(ctx, key, node); err != nil {
		return 0, err
	}
	node.Spec.Unschedulable = true
	c.Update(ctx, node)
	return 1, nil
}

func labelAll(ctx context.Context, c client.Client, nodes []corev1.Node) {
	for i := range nodes {
		nodes[i].Labels["seen"] = "true"
		if err := c.Update(ctx, &nodes[i]); err != nil {
			log.FromContext(ctx).Error(err, "labelling")
			continue
		}
	}
}

type Loops struct{ client.Client }

func (r *Loops) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	var list corev1.NodeList
	if err := r.List(ctx, &list); err != nil {
		return reconcile.Result{}, err
	}
	labelAll(ctx, r.Client, list.Items)
	return reconcile.Result{}, nil
}

func (r *Loops) SetupWithManager(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).For(&corev1.Namespace{}).Complete(r)
}

func WrongPredicate(ctx context.Context, c client.Client, name string) error {
	ns := &corev1.Namespace{}
	ns.Name = name
	if err := c.Create(ctx, ns); err != nil && !apierrors.IsConflict(err) {
		return err
	}
	return nil
}

func MatchesText(ctx context.Context, c client.Client, name string) error {
	ns := &corev1.Namespace{}
	ns.Name = name
	if err := c.Create(ctx, ns); err != nil && !strings.Contains(err.Error(), "already exists") {
		return err
	}
	return nil
}
