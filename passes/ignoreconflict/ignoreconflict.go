package ignoreconflict

import (
	"github.com/conflictlint/conflictlint/internal/analyzer"
	"github.com/conflictlint/conflictlint/internal/finding"
)

// Analyzer runs this pass alone, with the flags, settings and ignore comments of
// the analyzer that joins all passes.
var Analyzer = analyzer.ForPass(finding.IgnoreConflict)
