package main

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// control runs one of the controllers until the process is ended. A ConfigMap
// has no generation, so the predicate filters out every update.
func (a *app) control(ctx context.Context, command string) error {
	mgr, err := ctrl.NewManager(a.config, ctrl.Options{
		Cache:   cache.Options{DefaultNamespaces: map[string]cache.Config{a.namespace: {}}},
		Metrics: server.Options{BindAddress: "0"},
	})
	if err != nil {
		return err
	}
	switch command {
	case "swallowed":
		err = ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).
			WithEventFilter(predicate.GenerationChangedPredicate{}).Complete(&swallowed{mgr.GetClient()})
	case "dropped":
		err = ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).
			WithEventFilter(predicate.GenerationChangedPredicate{}).Complete(&dropped{mgr.GetClient()})
	case "terminal":
		err = ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).
			WithEventFilter(predicate.GenerationChangedPredicate{}).Complete(&terminal{mgr.GetClient()})
	}
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

type swallowed struct{ client.Client }

func (r *swallowed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	cm := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, cm); err != nil || strings.Contains(cm.Data["log"], "app;") {
		return ctrl.Result{}, err
	}
	cm.Data["log"] += "app;"
	if err := r.Update(ctx, cm); err != nil && !apierrors.IsConflict(err) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

type dropped struct{ client.Client }

func (r *dropped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	cm := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, cm); err != nil || strings.Contains(cm.Data["log"], "app;") {
		return ctrl.Result{}, err
	}
	cm.Data["log"] += "app;"
	_ = r.Update(ctx, cm)
	return ctrl.Result{}, nil
}

type terminal struct{ client.Client }

func (r *terminal) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	cm := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, cm); err != nil || strings.Contains(cm.Data["log"], "app;") {
		return ctrl.Result{}, err
	}
	cm.Data["log"] += "app;"
	if err := r.Update(ctx, cm); err != nil {
		return ctrl.Result{}, reconcile.TerminalError(err)
	}
	return ctrl.Result{}, nil
}
