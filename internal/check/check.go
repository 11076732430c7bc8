// Package check runs the rules on one package and settles precedence.
package check

import (
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
)

// Options are all that can change a Result besides the code.
type Options struct {
	// Passes names the passes to run. Empty means all.
	Passes []string
	// IncludeTests also checks the functions in the package's test files.
	IncludeTests bool

	// Third-party functions, named as types.Func.FullName does:
	// "example.com/errs.Wrap" or "(*example.com/q.Queue).Again".
	Wrappers     []string // return an error that keeps their error argument's chain
	RetryHelpers []string // call their func argument again after a Conflict
	Requeuers    []string // make the work come again
}

// Result holds both tiers, sorted. Settings and ignore comments are not applied.
type Result struct {
	Findings []finding.Finding
	Writes   []finding.Write
	Problems []finding.Problem
}

// Package checks pkg. imports are all the first-party packages that it imports,
// directly or not, in any order. It is safe for concurrent use.
func Package(pkg *ir.Package, imports []*ir.Package, opts Options) Result {
	return Result{}
}
