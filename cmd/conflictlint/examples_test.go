package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// exampleImports are the packages that the catalog's examples may name.
var exampleImports = map[string]string{
	"context": "context", "errors": "errors", "exec": "os/exec", "fmt": "fmt", "log": "log", "maps": "maps", "time": "time",
	"apierrors":      "k8s.io/apimachinery/pkg/api/errors",
	"client":         "sigs.k8s.io/controller-runtime/pkg/client",
	"coordinationv1": "k8s.io/api/coordination/v1",
	"corev1":         "k8s.io/api/core/v1",
	"corev1client":   "k8s.io/client-go/kubernetes/typed/core/v1",
	"ctrl":           "sigs.k8s.io/controller-runtime/pkg/reconcile",
	"metav1":         "k8s.io/apimachinery/pkg/apis/meta/v1",
	"reconcile":      "sigs.k8s.io/controller-runtime/pkg/reconcile",
	"retry":          "k8s.io/client-go/util/retry",
	"types":          "k8s.io/apimachinery/pkg/types",
	"wait":           "k8s.io/apimachinery/pkg/util/wait",
}

func examplePackage(code string) []byte {
	if strings.Contains(code, "*Reconciler") {
		code += "\ntype Reconciler struct{ client.Client }"
	}
	text := []byte("package example\n")
	for _, name := range slices.Sorted(maps.Keys(exampleImports)) {
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(code) {
			text = fmt.Appendf(text, "import %s %q\n", name, exampleImports[name])
		}
	}
	return append(text, code+"\n"...)
}

// Each bad example gets its rule in the rule's first tier, and no other default
// finding. Each good one gets no default finding, and none of its rule.
func TestCatalogExamples(t *testing.T) {
	module := &txtar.Archive{Files: moduleFiles(t)}
	for _, rule := range catalog.All() {
		module.Files = append(module.Files,
			txtar.File{Name: rule.ID + "/bad/example.go", Data: examplePackage(rule.Bad)},
			txtar.File{Name: rule.ID + "/good/example.go", Data: examplePackage(rule.Good)})
	}
	var stderr strings.Builder
	cmd := commandIn(loadtest.Project(t, string(txtar.Format(module))), "-strict", "-json")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 3 {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var tree map[string]map[string][]struct{ Category, Tier string }
	loadtest.Must(t, json.Unmarshal(out, &tree))

	for _, rule := range catalog.All() {
		tier, _, _ := strings.Cut(rule.Tiers(), " ")
		for side, want := range map[string][]string{"bad": {tier + " " + rule.ID}, "good": nil} {
			var got []string
			for _, found := range tree["example.com/fixtures/"+rule.ID+"/"+side]["conflictlint"] {
				if found.Tier == "default" || found.Category == rule.ID {
					got = append(got, found.Tier+" "+found.Category)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("the %s example of %s gets %q, want %q", side, rule.ID, got, want)
			}
		}
	}
}
