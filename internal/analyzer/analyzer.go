// Package analyzer adapts the engine to go/analysis.
//
// One analyzer, which all the others require, lowers each first-party package
// and hands its IR on as a fact. The reporting analyzers have no facts of their
// own, so drivers run them only on the named packages, and any of them can be
// loaded together. Whatever goes wrong is reported as a diagnostic, because
// staticcheck drops an analyzer's error and go vet forgets it on a cache hit.
package analyzer

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/settings"
)

// Name is the name of the analyzer that joins all passes.
const Name = "conflictlint"

const (
	module  = "github.com/conflictlint/conflictlint"
	summary = "report mishandled Kubernetes 409s"
)

// Options adapt an analyzer to its driver.
type Options struct {
	// Settings, if not nil, add to those of .conflictlint.yaml.
	Settings *settings.Settings
	// Flat is for a driver that shows each related location as an issue of its
	// own, and applies either all of a file's fixes or none.
	Flat bool
}

// Joined returns an analyzer that runs all passes.
func Joined(options Options) *analysis.Analyzer {
	doc := summary + `

It follows each write's Conflict or AlreadyExists error, and the written object,
through helpers and packages. Settings come from the nearest .conflictlint.yaml.
"conflictlint -explain RULE" describes a rule.`
	return (&reporter{options: options}).analyzer(Name, doc, module)
}

// ForPass returns an analyzer that runs one pass.
func ForPass(name string) *analysis.Analyzer {
	var doc strings.Builder
	for _, pass := range catalog.Passes() {
		if pass.Name == name {
			fmt.Fprintf(&doc, "%s: %s\n", summary, pass.Theme)
		}
	}
	for _, rule := range catalog.OfPass(name) {
		fmt.Fprintf(&doc, "\n%s: %s\n", rule.ID, rule.Summary)
	}
	return (&reporter{passes: []string{name}}).analyzer(name, doc.String(), module+"/passes/"+name)
}

// CacheKey returns an analyzer that does nothing, and whose name changes with
// the settings files of the module or workspace in the working directory.
func CacheKey() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: Name + "_settings_" + settings.Digest(".")[:16],
		Doc:  "renew cached results when .conflictlint.yaml changes\n\nIt reports nothing.",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
}

func (r *reporter) analyzer(name, doc, importPath string) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:     name,
		Doc:      doc,
		URL:      "https://pkg.go.dev/" + importPath,
		Requires: []*analysis.Analyzer{lowering},
		Run:      r.run,
	}
	a.Flags.BoolVar(&r.strict, "strict", false, "also report findings that depend on intent or on unseen callers")
	a.Flags.BoolVar(&r.includeTests, "include-tests", false, "also report findings in test files")
	a.Flags.BoolVar(&r.includeGenerated, "include-generated", false, "also report findings in generated files")
	return a
}
