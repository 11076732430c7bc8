package bad

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

const hold = "example.com/hold"

// Release lets the deletion of an object go ahead.
func Release(ctx context.Context, api dynamic.ResourceInterface, name string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		obj, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		kept := []string{}
		for _, finalizer := range obj.GetFinalizers() {
			if finalizer != hold {
				kept = append(kept, finalizer)
			}
		}
		body, err := json.Marshal(map[string]any{
			"metadata": map[string]any{
				"finalizers": kept,
			},
		})
		if err != nil {
			return err
		}
		_, err = api.Patch(ctx, name, types.MergePatchType, body, metav1.PatchOptions{}) // want unlocked-patch
		return err
	})
}
