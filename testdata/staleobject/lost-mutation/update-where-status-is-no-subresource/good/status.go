package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func report(ctx context.Context, c client.Client, obj client.Object) error {
	err := c.Status().Update(ctx, obj)
	if apierrors.IsNotFound(err) {
		err = c.Update(ctx, obj)
	}
	return err
}

// Progress reports two steps.
func Progress(ctx context.Context, c client.Client, key client.ObjectKey) error {
	pod := &corev1.Pod{}
	if err := c.Get(ctx, key, pod); err != nil {
		return err
	}
	pod.Status.Reason = "Starting"
	if err := report(ctx, c, pod); err != nil {
		return err
	}
	pod.Status.Message = "started"
	return report(ctx, c, pod)
}
