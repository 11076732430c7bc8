package good

import (
	"context"
	"fmt"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedpolicy "k8s.io/client-go/kubernetes/typed/policy/v1"
)

type candidate struct {
	*policyv1.PodDisruptionBudget
	reason string
}

// Relax lifts the budgets that allow no disruption.
func Relax(ctx context.Context, api typedpolicy.PodDisruptionBudgetInterface) error {
	all, err := api.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var chosen policyv1.PodDisruptionBudgetList
	for _, budget := range all.Items {
		if budget.Status.DisruptionsAllowed == 0 {
			chosen.Items = append(chosen.Items, budget)
		}
	}
	for i := range chosen.Items {
		one := &candidate{&chosen.Items[i], "blocked"}
		one.Spec.MinAvailable = nil
		if _, err := api.Update(ctx, one.PodDisruptionBudget, metav1.UpdateOptions{}); err != nil {
			return fmt.Errorf("%s: %w", one.reason, err)
		}
	}
	return nil
}
