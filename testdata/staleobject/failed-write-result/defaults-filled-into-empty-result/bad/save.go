package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

func Save(ctx context.Context, pods typedcore.PodInterface, pod *corev1.Pod) error {
	stored, err := pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{}) // want failed-write-result
	if unscheduled(stored) {
		return pods.Delete(ctx, pod.Name, metav1.DeleteOptions{})
	}
	return err
}

func unscheduled(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == ""
}
