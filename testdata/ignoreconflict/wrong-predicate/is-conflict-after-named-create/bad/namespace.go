package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// EnsureNamespace creates the namespace of a team unless it is there.
func EnsureNamespace(ctx context.Context, kube kubernetes.Interface, team string) error {
	ns := &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{
			Name:   "team-" + team,
			Labels: map[string]string{"example.com/team": team},
		},
	}
	_, err := kube.CoreV1().Namespaces().Create(ctx, ns, metav1.CreateOptions{})
	if err != nil && !apierrors.IsConflict(err) { // want wrong-predicate
		return fmt.Errorf("creating namespace %s: %w", ns.Name, err)
	}
	return nil
}
