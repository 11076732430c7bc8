package kube_test

import (
	"testing"

	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// The libraries move their interfaces behind aliases, so the names come from the real ones.
func TestTypesThatHoldAnyKindAreNotKnown(t *testing.T) {
	scope := fixturetest.TypeCheck(t, fixturetest.Project(t, `-- p.go --
package p

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var (
	pod           *corev1.Pod
	clientObject  client.Object
	clientList    client.ObjectList
	runtimeObject runtime.Object
	metaObject    metav1.Object
	loose         *unstructured.Unstructured
)
`))[0].Types.Scope()
	for _, name := range scope.Names() {
		kind := kube.TypeName(scope.Lookup(name).Type())
		if got := kube.Known(kind); got != (name == "pod") {
			t.Errorf("%s: Known(%q) is %t", name, kind, got)
		}
	}
}
