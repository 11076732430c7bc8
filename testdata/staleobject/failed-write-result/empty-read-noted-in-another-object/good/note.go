package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Note(ctx context.Context, c client.Client, key, noteKey client.ObjectKey) error {
	var source corev1.Service
	if err := c.Get(ctx, key, &source); client.IgnoreNotFound(err) != nil {
		return err
	}
	var pod corev1.Pod
	if err := c.Get(ctx, noteKey, &pod); err != nil {
		return err
	}
	pod.Status.ObservedGeneration = source.GetGeneration()
	return c.Status().Update(ctx, &pod) // want strict update-no-retry
}
