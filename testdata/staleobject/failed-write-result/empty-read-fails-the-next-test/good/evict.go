package good

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Label marks the ConfigMap if there is one.
func Label(ctx context.Context, c client.Client, key client.ObjectKey) error {
	cm := &corev1.ConfigMap{}
	if err := c.Get(ctx, key, cm); client.IgnoreNotFound(err) != nil {
		return err
	}
	if cm.UID == "" {
		return nil
	}
	base := cm.DeepCopy()
	cm.Labels = map[string]string{"example.com/managed": "true"}
	return c.Patch(ctx, cm, client.MergeFrom(base))
}

// Evict deletes the pod if it runs on one of the nodes.
func Evict(ctx context.Context, pods typedcore.PodInterface, name string, nodes []string) error {
	pod, err := pods.Get(ctx, name, metav1.GetOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	if slices.Contains(nodes, pod.Spec.NodeName) {
		return pods.Delete(ctx, pod.Name, metav1.DeleteOptions{})
	}
	return nil
}
