package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"example.com/fixtures/ignoreconflict/wrong-predicate/project-already-exists-predicate-on-api-error/good/fault"
)

type SecretStore struct {
	kube            kubernetes.Interface
	namespace, name string
}

func Open(ctx context.Context, kube kubernetes.Interface, namespace, replica string) (*SecretStore, error) {
	s := &SecretStore{kube: kube, namespace: namespace, name: replica + "-state"}
	if err := s.reserve(ctx); err != nil && !apierrors.IsAlreadyExists(err) {
		return nil, fault.Wrap(err, "opening state store")
	}
	return s, nil
}

func (s *SecretStore) reserve(ctx context.Context) error {
	empty := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: s.name}}
	_, err := s.kube.CoreV1().Secrets(s.namespace).Create(ctx, empty, metav1.CreateOptions{})
	return fault.Wrap(err, "reserving secret")
}
