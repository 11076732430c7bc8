package bad

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Cordon stops new pods from being placed on a node.
func Cordon(ctx context.Context, kube kubernetes.Interface, name string) error {
	var last error
	for attempt := 0; attempt < 10; attempt++ {
		node, err := kube.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		_, last = kube.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}) // want retry-any-error
		if last == nil {
			return nil
		}
		time.Sleep(2 * time.Second)
	}
	return fmt.Errorf("cordoning %s: %w", name, last)
}
