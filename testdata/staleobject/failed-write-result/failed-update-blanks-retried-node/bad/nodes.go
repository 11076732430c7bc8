package bad

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

// Annotate sets the given annotations on a node.
func Annotate(ctx context.Context, nodes typedcore.NodeInterface, name string, notes map[string]string) error {
	return editNode(ctx, nodes, name, func(node *corev1.Node) {
		for key, value := range notes {
			metav1.SetMetaDataAnnotation(&node.ObjectMeta, key, value)
		}
	})
}

func editNode(ctx context.Context, nodes typedcore.NodeInterface, name string, edit func(*corev1.Node)) error {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("reading node %s: %w", name, err)
	}
	edit(node)
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var err error
		node, err = nodes.Update(ctx, node, metav1.UpdateOptions{}) // want failed-write-result
		return err
	})
	if err != nil {
		return fmt.Errorf("editing node %s: %w", name, err)
	}
	return nil
}
