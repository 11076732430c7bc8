package bad

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Cordon stops new pods from being scheduled on a node.
func Cordon(ctx context.Context, kube kubernetes.Interface, name string) error {
	node, err := kube.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("read node %s: %w", name, err)
	}
	node.Spec.Unschedulable = true
	_, err = kube.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}) // want strict update-no-retry
	return err
}
