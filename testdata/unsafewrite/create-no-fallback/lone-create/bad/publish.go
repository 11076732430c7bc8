package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Publish stores the address of the gateway for other components.
func Publish(ctx context.Context, kube kubernetes.Interface, namespace, address string) error {
	want := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "gateway"},
		Data:       map[string]string{"address": address},
	}
	_, err := kube.CoreV1().ConfigMaps(namespace).Create(ctx, want, metav1.CreateOptions{}) // want strict create-no-fallback
	return err
}
