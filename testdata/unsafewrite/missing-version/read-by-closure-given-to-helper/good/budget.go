package good

import (
	"context"
	"log"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func timed(what string, work func() error) error {
	defer func(start time.Time) { log.Print(what, " took ", time.Since(start)) }(time.Now())
	return work()
}

// Relax lets every pod be evicted.
func Relax(ctx context.Context, c client.Client, key client.ObjectKey) error {
	budget := &policyv1.PodDisruptionBudget{}
	if err := timed("reading", func() error { return c.Get(ctx, key, budget) }); err != nil {
		return err
	}
	budget.Spec.MinAvailable = nil
	return c.Update(ctx, budget)
}
