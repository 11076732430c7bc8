package bad

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

// Pause stops the rollout of a Deployment.
func Pause(ctx context.Context, kube kubernetes.Interface, namespace, name string) error {
	api := kube.AppsV1().Deployments(namespace)
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		d, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		d.Spec.Paused = true
		if _, err := api.Update(ctx, d, metav1.UpdateOptions{}); err != nil { // want masked-conflict
			return fmt.Errorf("pausing %s: %v", name, err)
		}
		return nil
	})
}
