package good

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func canary(ns string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ns,
			Name:      "webhook-canary",
			Labels:    map[string]string{"example.com/validate": "true"},
		},
	}
}

// AwaitWebhook blocks until the admission webhook answers.
func AwaitWebhook(c client.Client, ns string) error {
	return wait.PollUntilContextCancel(context.Background(), time.Second, true, func(ctx context.Context) (bool, error) {
		if err := c.Create(ctx, canary(ns), client.DryRunAll); err != nil {
			return false, nil
		}
		return true, nil
	})
}
