package check_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
)

const generatedHead = `-- %s/code.go --
package %[1]s

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

func write(pods typed.PodInterface, name string) error {
	pod, err := pods.Get(nil, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	pod.Spec.Hostname = name
	_, err = pods.Update(nil, pod, metav1.UpdateOptions{})
	return err
}

func Swallowed(pods typed.PodInterface, name string) error {
	if err := %s(pods, name); !apierrors.IsConflict(err) {
		return err
	}
	return nil
}
`

// layers writes a package in which Swallowed reaches the write through one function
// for each of fanOuts, which calls the next in that many places.
func layers(name string, fanOuts ...int) string {
	var out strings.Builder
	fmt.Fprintf(&out, generatedHead, name, "layer1")
	for i, calls := range fanOuts {
		next := fmt.Sprint("layer", i+2)
		if i == len(fanOuts)-1 {
			next = "write"
		}
		fmt.Fprintf(&out, "func layer%d(pods typed.PodInterface, name string) error {\n", i+1)
		for n := 1; n < calls; n++ {
			fmt.Fprintf(&out, "if len(name) == %d { return %s(pods, name) }\n", n, next)
		}
		fmt.Fprintf(&out, "return %s(pods, name)\n}\n", next)
	}
	return out.String()
}

func plainChain(name string, calls int) string {
	fanOuts := make([]int, calls-1)
	return layers(name, fanOuts...)
}

// crowd writes a package in which many types call each other through one interface, and the last one writes.
func crowd(name string, types int) string {
	var out strings.Builder
	fmt.Fprintf(&out, generatedHead, name, "First.Run")
	out.WriteString("type Step interface{ Run(typed.PodInterface, string) error }\nvar First Step\n")
	for i := range types {
		callee := "s.Next.Run"
		if i == types-1 {
			callee = "write"
		}
		fmt.Fprintf(&out, "type S%d struct{ Next Step }\n", i)
		fmt.Fprintf(&out, "func (s S%d) Run(pods typed.PodInterface, name string) error { return %s(pods, name) }\n", i, callee)
	}
	return out.String()
}

func TestLimits(t *testing.T) {
	t.Parallel()
	// A function is entered once for each distinct run of three calls.
	square, cube := int(math.Sqrt(graph.MaxChainsToWrite))+2, int(math.Cbrt(graph.MaxChains))+2
	cases := []struct {
		name, source   string
		found          bool
		place, message string
	}{
		{"deepest", plainChain("deepest", graph.MaxDepth), true, "", ""},
		{"toodeep", plainChain("toodeep", graph.MaxDepth+1), false, "layer2000", "not followed: the calls to a write nest more than 2000 deep"},
		{"crowd", crowd("crowd", 200), true, "", ""},
		{"writes", layers("writes", square, square), true, "layer2", "more than 3000 chains of calls end in a write"},
		{"chains", layers("chains", cube, cube, cube, 1, 1, 1), true, "layer3", "more than 250000 chains of calls lead towards a write"},
	}
	var archive strings.Builder
	for _, c := range cases {
		archive.WriteString(c.source)
	}
	packages := map[string]*ir.Package{}
	for _, typed := range fixturetest.TypeCheck(t, fixturetest.Project(t, archive.String())) {
		packages[typed.Types.Name()] = fixturetest.Lower(typed)
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result := check.Package(packages[c.name], nil, check.Options{Passes: []string{finding.IgnoreConflict}})
			if c.found {
				expectDefaults(t, "findings", result, swallowed)
			}
			switch got := result.Problems; {
			case c.message == "" && len(got) == 0:
			case len(got) != 1 || got[0].Function != c.place || !strings.HasPrefix(got[0].Message, c.message) || got[0].Crash || !got[0].Span.Valid():
				t.Errorf("want %q named with %q, got %+v", c.place, c.message, got)
			}
		})
	}
}
