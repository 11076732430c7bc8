package bad

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// AddOn keeps the platform alive while the add-on's Deployment exists.
type AddOn struct {
	client.Client
	Name string
}

func (r *AddOn) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).Named(r.Name).For(&appsv1.Deployment{}).Complete(r)
}

func (r *AddOn) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if req.Name != r.Name {
		return ctrl.Result{}, nil
	}
	err := r.Get(ctx, req.NamespacedName, &appsv1.Deployment{})
	if client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, holdPlatform(ctx, r.Client, "example.com/"+r.Name, err == nil)
}

func holdPlatform(ctx context.Context, c client.Client, finalizer string, hold bool) error {
	platform := &Platform{}
	if err := c.Get(ctx, client.ObjectKey{Name: "main"}, platform); err != nil {
		return client.IgnoreNotFound(err)
	}
	patch := client.MergeFrom(platform.DeepCopy())
	if hold {
		controllerutil.AddFinalizer(platform, finalizer)
	} else {
		controllerutil.RemoveFinalizer(platform, finalizer)
	}
	return c.Patch(ctx, platform, patch) // want strict unlocked-patch
}
