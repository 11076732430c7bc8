package good

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

type op struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

func removal(ctx context.Context, nodes typedcore.NodeInterface, name, key string) ([]byte, error) {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	keep := []corev1.Taint{}
	for _, t := range node.Spec.Taints {
		if t.Key != key {
			keep = append(keep, t)
		}
	}
	return json.Marshal([]op{
		{Op: "replace", Path: "/metadata/resourceVersion", Value: node.ResourceVersion},
		{Op: "add", Path: "/spec/taints", Value: keep},
	})
}

// AgentReady lets workloads onto the node.
func AgentReady(ctx context.Context, cs kubernetes.Interface, name string) error {
	nodes := cs.CoreV1().Nodes()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		body, err := removal(ctx, nodes, name, "example.com/agent-not-ready")
		if err != nil {
			return err
		}
		_, err = nodes.Patch(ctx, name, types.JSONPatchType, body, metav1.PatchOptions{})
		return err
	})
}
