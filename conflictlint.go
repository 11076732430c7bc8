// Package conflictlint finds mishandled Kubernetes 409s under any go/analysis
// driver. Load [Analyzer] rather than the analyzers in passes/ side by side:
// only it knows when two passes have found the same fault.
package conflictlint

import (
	"golang.org/x/tools/go/analysis"

	"github.com/conflictlint/conflictlint/internal/analyzer"
)

// Analyzer runs all passes, reports each fault once, and applies
// .conflictlint.yaml and //conflictlint:ignore comments. A diagnostic's category
// is its rule id. Its flags are -strict, -include-tests and -include-generated.
var Analyzer = analyzer.Joined(analyzer.Options{})

// CacheKey returns an analyzer that reports nothing, and whose name changes with
// the .conflictlint.yaml files around the working directory. Load it beside the
// others in a driver that caches results by the names of its analyzers, as
// staticcheck does, so that an edit of the settings takes effect.
func CacheKey() *analysis.Analyzer { return analyzer.CacheKey() }
