package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// PublishSource stores the code of one function.
func PublishSource(ctx context.Context, cs kubernetes.Interface, namespace, function, code string) error {
	sources := cs.CoreV1().ConfigMaps(namespace)
	want := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: function, Labels: map[string]string{"function": function}},
		Data:       map[string]string{"source": code},
	}
	_, err := sources.Create(ctx, want, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		_, err = sources.Update(ctx, want, metav1.UpdateOptions{}) // want strict missing-version
	}
	if err != nil {
		return fmt.Errorf("publishing %s: %w", function, err)
	}
	return nil
}
