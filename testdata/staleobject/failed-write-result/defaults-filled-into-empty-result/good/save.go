package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

func Save(ctx context.Context, pods typedcore.PodInterface, pod *corev1.Pod) (*corev1.Pod, error) {
	stored, err := pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	fillDefaults(stored)
	return stored, err
}

func fillDefaults(pod *corev1.Pod) {
	if pod.Spec.SchedulerName == "" {
		pod.Spec.SchedulerName = "default"
	}
}
