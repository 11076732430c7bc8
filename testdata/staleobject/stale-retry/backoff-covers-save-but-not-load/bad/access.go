package bad

import (
	"context"

	"k8s.io/client-go/kubernetes"

	"example.com/fixtures/staleobject/stale-retry/backoff-covers-save-but-not-load/bad/roster"
)

// Grant gives a user a role in the shared access table.
func Grant(ctx context.Context, cs kubernetes.Interface, user, role string) error {
	table, err := roster.Load(ctx, cs)
	if err != nil {
		return err
	}
	table.Data[user] = role
	return roster.SavePatiently(ctx, cs, table)
}
