package good

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Admit marks an oversized claim before it refuses it.
func Admit(ctx context.Context, claims typedcore.PersistentVolumeClaimInterface, name string) error {
	claim, err := claims.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if len(claim.Spec.AccessModes) > 2 {
		claim.Labels["example.com/refused"] = "true"
		claims.Update(ctx, claim, metav1.UpdateOptions{})
		return errors.New("too many access modes")
	}
	return nil
}
