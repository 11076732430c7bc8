package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

type Module struct {
	Kube      kubernetes.Interface
	Namespace string
	Owner     metav1.OwnerReference
}

func (m *Module) PutSettings(ctx context.Context, name string, values map[string]string) error {
	api := m.Kube.CoreV1().ConfigMaps(m.Namespace)
	want := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: name, OwnerReferences: []metav1.OwnerReference{m.Owner}},
		Data:       values,
	}

	_, err := api.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		if _, err := api.Create(ctx, want, metav1.CreateOptions{}); err != nil {
			return fmt.Errorf("creating settings %s: %w", name, err)
		}
	} else if apierrors.IsAlreadyExists(err) { // want wrong-predicate
		if _, err := api.Update(ctx, want, metav1.UpdateOptions{}); err != nil {
			return fmt.Errorf("replacing settings %s: %w", name, err)
		}
	} else {
		return err
	}
	return nil
}
