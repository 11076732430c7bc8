package bad

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Register adds a member to the shared roster.
func Register(ctx context.Context, rosters typedcore.ConfigMapInterface, member, address string) error {
	tries := 0
again:
	roster, err := rosters.Get(ctx, "roster", metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("reading roster: %w", err)
	}
	if roster.Data == nil {
		roster.Data = map[string]string{}
	}
	roster.Data[member] = address
	_, err = rosters.Update(ctx, roster, metav1.UpdateOptions{}) // want strict handwritten-retry
	if tries++; apierrors.IsConflict(err) && tries < 10 {
		goto again
	}
	if err != nil {
		return fmt.Errorf("registering %s: %w", member, err)
	}
	return nil
}
