package good

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/fixtures/staleobject/stale-retry/generic-helper-copies-argument-not-reread/good/edit"
)

// Pause stops the rollouts of all Deployments in a namespace.
func Pause(ctx context.Context, c client.Client, namespace string) error {
	var list appsv1.DeploymentList
	if err := c.List(ctx, &list, client.InNamespace(namespace)); err != nil {
		return err
	}
	for i := range list.Items {
		if err := edit.Object(ctx, c, &list.Items[i], func(d *appsv1.Deployment) { d.Spec.Paused = true }); err != nil {
			return err
		}
	}
	return nil
}
