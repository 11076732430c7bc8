package bad

import (
	"context"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

// Quarantine keeps new pods off a node.
func Quarantine(ctx context.Context, nodes typedcore.NodeInterface, name string) error {
	taint := corev1.Taint{Key: "example.com/quarantine", Effect: corev1.TaintEffectNoSchedule}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		node, err := nodes.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if slices.Contains(node.Spec.Taints, taint) {
			return nil
		}
		changed := node.DeepCopy()
		changed.Spec.Taints = append(changed.Spec.Taints, taint)
		patch, err := diff(node, changed)
		if err != nil {
			return err
		}
		_, err = nodes.Patch(ctx, name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}) // want unlocked-patch
		return err
	})
}

func diff(from, to *corev1.Node) ([]byte, error) {
	before, err := json.Marshal(from)
	if err != nil {
		return nil, err
	}
	after, err := json.Marshal(to)
	if err != nil {
		return nil, err
	}
	return strategicpatch.CreateTwoWayMergePatch(before, after, corev1.Node{})
}
