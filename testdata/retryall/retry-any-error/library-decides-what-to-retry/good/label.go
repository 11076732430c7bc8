package good

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Label repeats a write for as long as the server asks it to wait.
func Label(ctx context.Context, c client.Client, node *corev1.Node) error {
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"example.com/seen":"true"}}}`))
	for {
		err := c.Patch(ctx, node, patch)
		if err == nil {
			return nil
		}
		seconds, again := apierrors.SuggestsClientDelay(err)
		if !again {
			return err
		}
		time.Sleep(time.Duration(seconds) * time.Second)
	}
}
