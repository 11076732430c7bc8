package good

import (
	"context"

	"k8s.io/client-go/kubernetes"

	"example.com/fixtures/staleobject/stale-retry/backoff-covers-save-but-not-load/good/roster"
)

// Grant gives a user a role in the shared access table.
func Grant(ctx context.Context, cs kubernetes.Interface, user, role string) error {
	return roster.Patiently(ctx, func() error {
		table, err := roster.Load(ctx, cs)
		if err != nil {
			return err
		}
		table.Data[user] = role
		return roster.Save(ctx, cs, table)
	})
}
