package bad

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type Rollout struct {
	client.Client
	Live client.Reader
}

// Promote moves an existing deployment to the given release.
func (r *Rollout) Promote(ctx context.Context, key client.ObjectKey, release string, replicas int32) error {
	dep := &appsv1.Deployment{}
	if err := r.Live.Get(ctx, key, dep); err != nil {
		return fmt.Errorf("nothing to promote: %w", err)
	}
	stamp(dep, release, replicas)
	outcome, err := controllerutil.CreateOrUpdate(ctx, r.Client, dep, func() error { // want lost-mutation
		return validate(dep)
	})
	if err != nil {
		return err
	}
	ctrl.LoggerFrom(ctx).Info("promoted", "release", release, "outcome", outcome)
	return nil
}

func stamp(dep *appsv1.Deployment, release string, replicas int32) {
	dep.Spec.Replicas = &replicas
	metav1.SetMetaDataAnnotation(&dep.Spec.Template.ObjectMeta, "example.com/release", release)
}

func validate(dep *appsv1.Deployment) error {
	if dep.Spec.Paused {
		return errors.New("deployment is paused")
	}
	return nil
}
