package driver

import (
	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
)

// Config says what to analyse.
type Config struct {
	// Dir is the working directory. Empty means that of the process. The paths
	// in the Result keep its spelling, symbolic links included.
	Dir string
	// Patterns are as for the go command. Empty means "./...". A folder followed
	// by "/..." also covers the modules nested in it.
	Patterns []string
	// Tags are build tags. Empty leaves those in GOFLAGS in force.
	Tags []string
	// IncludeTests adds the findings and writes in test files.
	IncludeTests bool
	// Overlay gives files, by absolute path, other contents than on disk.
	Overlay map[string][]byte
	// Env is the environment. Nil means that of the process. Besides the go
	// command's variables, CONFLICTLINT_CACHE and CONFLICTLINT_LOADER count.
	Env []string

	// Options returns the options for the package in dir. It is called for each
	// named package, one call at a time, and its error ends the run. Run sets
	// the field IncludeTests. Nil means the zero Options.
	Options func(dir string) (check.Options, error)

	// Excludes, if not nil, says whether the user has excluded a file. A module or
	// package that is excluded whole, and that no other package needs, may fail
	// to load without an error. It is called one call at a time.
	Excludes func(file string) bool

	// Fixes sets Fix or Advice on the findings.
	Fixes bool
	// WantFix, if not nil, limits Fixes to the findings that it accepts. A fix
	// needs its package's types, so leaving out hidden findings saves time. It
	// is called one call at a time.
	WantFix func(finding.Finding) bool
	// EditOthers lets a fix edit another first-party package than its finding's.
	EditOthers bool

	// Progress, if not nil, is called as the work advances, one call at a time
	// and never after Run has returned.
	Progress func(Progress)
}

// Progress says how far a run is.
type Progress struct {
	Stage       string // "listing", "loading", "checking" or "fixing"
	Done, Total int    // packages in this stage; Total is 0 while unknown
}

// Result is all that a run found. Every list is sorted.
type Result struct {
	// Packages are the named packages that were analysed.
	Packages []Package
	// Errors say what could not be loaded: a pattern, a module, a named package
	// or one that it imports. With any, the run is not clean.
	Errors []Error
	// Modules are those that hold a named package.
	Modules []Module
	// Excluded are the Go files in the named folders that build constraints left
	// out. Test files count only with IncludeTests.
	Excluded []string
}

// Package is the outcome for one named package. With IncludeTests it covers the
// external test package too. Both tiers and generated files are included, and
// settings and ignore comments are not applied.
type Package struct {
	Path  string
	Dir   string
	Files []string // the analysed Go files, absolute

	Findings []finding.Finding
	// Writes are those whose call is in this package, each once, with the fates
	// that all named packages see.
	Writes   []finding.Write
	Problems []finding.Problem
}

// Module is a module that holds a named package.
type Module struct {
	Path string
	Dir  string
	// Whole is set when every package of the module was named and analysed.
	Whole bool
}

// Error is a reason why something was not analysed.
type Error = load.Error

// Findings returns the findings of all packages, in the order of finding.Sort.
func (r *Result) Findings() []finding.Finding {
	var all []finding.Finding
	for _, p := range r.Packages {
		all = append(all, p.Findings...)
	}
	finding.Sort(all)
	return all
}
