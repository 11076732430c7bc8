// Package apply carries out -fix and -diff.
//
// All rounds of fixing happen in memory, on overlays, and each is type-checked
// by the analysis that follows it. The disk is touched only at the end, so an
// interrupted or failed run leaves every file as it was.
package apply

import (
	"context"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Analysis is the outcome of one run over the named packages.
type Analysis struct {
	// Findings are those that the user would be shown, with their fixes.
	Findings []finding.Finding
	// Errors are the parse and type errors.
	Errors []CompileError
}

// CompileError is a reason why a package does not compile.
type CompileError struct {
	File    string // absolute; empty if unknown
	Message string // without the position
}

// Analyze analyses the packages as if the files in overlay, named by absolute
// path, had those contents. Its error means that it could not run at all.
type Analyze func(ctx context.Context, overlay map[string][]byte) (Analysis, error)

// Result is a set of fixes that has been checked and not yet written.
type Result struct {
	Fixed   []finding.Finding // with the positions of the round that fixed them
	Dropped []Dropped
	Left    []finding.Finding // with their positions in the fixed files
	Files   []File            // sorted by name
	// Notes tell the user what to do next, such as to run `go mod vendor`.
	Notes []string

	before []finding.Finding
}

// Dropped is a fix that was not applied.
type Dropped struct {
	Finding finding.Finding
	Reason  string
}

// File is a changed file.
type File struct {
	Name     string // absolute
	Old, New []byte
}
