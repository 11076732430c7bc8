package bad

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Cordon stops new pods from being placed on a node.
func Cordon(ctx context.Context, kube kubernetes.Interface, name string) error {
	for attempt := 0; attempt < 3; attempt++ {
		node, err := kube.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		_, err = kube.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}) // want retry-result-ignored
		if err == nil {
			break
		}
		if !apierrors.IsConflict(err) {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}
