package good

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedappsv1 "k8s.io/client-go/kubernetes/typed/apps/v1"
)

func Roll(ctx context.Context, api typedappsv1.DeploymentInterface, names []string) error {
	byName := map[string]*appsv1.Deployment{}
	for _, name := range names {
		d, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		byName[name] = d
	}
	for _, name := range names {
		byName[name].Spec.Paused = true
		out, err := api.Update(ctx, byName[name], metav1.UpdateOptions{})
		if err != nil {
			return err
		}
		byName[name] = out
	}
	for _, name := range names {
		byName[name].Status.CollisionCount = nil
		if _, err := api.UpdateStatus(ctx, byName[name], metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}
