package good

import (
	"context"
	"fmt"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"

	"example.com/fixtures/unsafewrite/missing-version/budget-fallback-updates-fresh-literal/good/kube"
)

// Protect limits voluntary disruption of each component to one pod.
func Protect(ctx context.Context, cs kubernetes.Interface, namespace string, components []string) error {
	for _, component := range components {
		if err := kube.PutBudget(ctx, cs, budgetFor(namespace, component)); err != nil {
			return fmt.Errorf("protecting %s: %w", component, err)
		}
	}
	return nil
}

func budgetFor(namespace, component string) *policyv1.PodDisruptionBudget {
	one := intstr.FromInt32(1)
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: component},
		Spec: policyv1.PodDisruptionBudgetSpec{
			MaxUnavailable: &one,
			Selector:       &metav1.LabelSelector{MatchLabels: map[string]string{"component": component}},
		},
	}
}
