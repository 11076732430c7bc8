package fixturetest

import (
	"testing"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/load"
	"github.com/conflictlint/conflictlint/internal/lower"
)

// TypeCheck returns the packages of the module in dir, imports first and without
// their tests.
func TypeCheck(t testing.TB, dir string) []*load.Typed {
	t.Helper()
	program := load.Load(t.Context(), load.Config{Dir: dir, Patterns: []string{"./..."}, Env: Env()})
	if len(program.Errors) > 0 {
		t.Fatal(program.Errors)
	}
	var all []*load.Typed
	for _, pkg := range program.Packages {
		if len(pkg.Files) == 0 {
			continue
		}
		typed, failure := pkg.Check(t.Context())
		if failure != nil {
			t.Fatal(failure.Errors)
		}
		all = append(all, typed)
	}
	return all
}

// Lower lowers a package that TypeCheck returned.
func Lower(p *load.Typed) *ir.Package { return lower.Package(p.Fset, p.Files, p.Types, p.Info) }
