package bad

import (
	"context"

	retry "github.com/avast/retry-go/v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedappsv1 "k8s.io/client-go/kubernetes/typed/apps/v1"
)

func pauseOnce(ctx context.Context, api typedappsv1.DeploymentInterface, name string) error {
	d, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	d.Spec.Paused = true
	_, err = api.Update(ctx, d, metav1.UpdateOptions{})
	return err
}

// Pause stops the rollout of a Deployment.
func Pause(ctx context.Context, api typedappsv1.DeploymentInterface, name string) error {
	return retry.Do(
		func() error { return pauseOnce(ctx, api, name) }, // want retry-any-error
		retry.Context(ctx),
		retry.Attempts(6),
		retry.LastErrorOnly(true),
	)
}
