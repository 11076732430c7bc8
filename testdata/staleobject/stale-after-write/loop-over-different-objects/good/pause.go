package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Pause labels each of the named pods once.
func Pause(ctx context.Context, pods typedcore.PodInterface, names []string) error {
	byName := map[string]*corev1.Pod{}
	for _, name := range names {
		pod, err := pods.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		byName[name] = pod
	}
	for _, pod := range byName {
		pod.Labels["example.com/paused"] = "true"
		if _, err := pods.Update(ctx, pod, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}
