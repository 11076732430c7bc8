package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

// SetMessage records a message in a pod's status and returns the stored pod.
func SetMessage(ctx context.Context, pods typedcorev1.PodInterface, name, message string) (*corev1.Pod, error) {
	prepared, err := pods.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	prepared.Status.Message = message

	var saved *corev1.Pod
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
		saved, err = pods.UpdateStatus(ctx, prepared, metav1.UpdateOptions{}) // want stale-retry
		return
	})
	if err != nil {
		return nil, fmt.Errorf("setting the message of %s: %w", name, err)
	}
	return saved, nil
}
