package good

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

// Register adds a member to the shared roster.
func Register(ctx context.Context, rosters typedcore.ConfigMapInterface, member, address string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		roster, err := rosters.Get(ctx, "roster", metav1.GetOptions{})
		if err != nil {
			return fmt.Errorf("reading roster: %w", err)
		}
		if roster.Data == nil {
			roster.Data = map[string]string{}
		}
		roster.Data[member] = address
		_, err = rosters.Update(ctx, roster, metav1.UpdateOptions{})
		if err != nil {
			return fmt.Errorf("registering %s: %w", member, err)
		}
		return nil
	})
}
