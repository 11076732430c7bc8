package good

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Cordon prepares a node for a suite of tests.
func Cordon(t *testing.T, nodes typedcore.NodeInterface, name string) {
	node, err := nodes.Get(t.Context(), name, metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}
	node.Spec.Unschedulable = true
	node, err = nodes.Update(t.Context(), node, metav1.UpdateOptions{})
	if err != nil {
		t.Error(err)
	}
	t.Log(node.Spec.ProviderID != "")
}
