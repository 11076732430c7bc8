package good

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

func label(ctx context.Context, pods typed.PodInterface, name string) error {
	for attempt := 1; ; attempt++ {
		_, err := pods.Patch(ctx, name, types.MergePatchType, []byte(`{"metadata":{"labels":{"a":"b"}}}`), metav1.PatchOptions{}) // want strict retry-any-error
		if err == nil {
			return nil
		}
		if attempt > 5 {
			return fmt.Errorf("labelling: %w", err)
		}
		time.Sleep(time.Second)
	}
}

func Healthy(ctx context.Context, pods typed.PodInterface) bool {
	return label(ctx, pods, "probe") == nil
}
