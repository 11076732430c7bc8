package good

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

const attempts = 6

// Cordon keeps new pods off a node.
func Cordon(ctx context.Context, kube kubernetes.Interface, name string) error {
	return setUnschedulable(ctx, kube.CoreV1().Nodes(), name, true, attempts)
}

func setUnschedulable(ctx context.Context, nodes typedcore.NodeInterface, name string, value bool, left int) error {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if node.Spec.Unschedulable == value {
		return nil
	}
	node.Spec.Unschedulable = value
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	if apierrors.IsConflict(err) && left > 1 {
		time.Sleep(200 * time.Millisecond)
		return setUnschedulable(ctx, nodes, name, value, left-1)
	}
	return err
}
