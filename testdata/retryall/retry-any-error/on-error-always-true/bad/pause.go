package bad

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

// Pause stops the rollout of a Deployment.
func Pause(ctx context.Context, kube kubernetes.Interface, namespace, name string) error {
	api := kube.AppsV1().Deployments(namespace)
	return retry.OnError(retry.DefaultBackoff, func(error) bool { return true }, func() error {
		d, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		d.Spec.Paused = true
		_, err = api.Update(ctx, d, metav1.UpdateOptions{}) // want retry-any-error
		return err
	})
}
