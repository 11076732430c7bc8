package bad

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Join adds a member to a ring that many agents share.
func Join(ctx context.Context, c client.Client, key client.ObjectKey, member string) error {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		ring := &Ring{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
		_, err := controllerutil.CreateOrPatch(ctx, c, ring, func() error { // want unlocked-patch
			if !slices.Contains(ring.Spec.Members, member) {
				ring.Spec.Members = append(ring.Spec.Members, member)
			}
			return nil
		})
		return err
	})
	if err != nil {
		return fmt.Errorf("joining %s: %w", key, err)
	}
	return nil
}
