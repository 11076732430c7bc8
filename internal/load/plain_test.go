package load

import (
	"testing"

	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

func TestPlainLoadKeepsOnlyFirstPartyCode(t *testing.T) {
	t.Parallel()
	dir := loadtest.Project(t, goMod+"-- a/a.go --\npackage a\n\nimport \"errors\"\n\nvar Err = errors.New(\"a\")\n")
	program := Load(t.Context(), Config{Dir: dir, Patterns: []string{"./a"}, Env: loadtest.Env(), Plain: true})
	if len(program.Packages) != 1 {
		t.Fatalf("%d packages, errors: %v", len(program.Packages), program.Errors)
	}
	own := program.Packages[0]
	if typed, failure := own.Check(t.Context()); failure != nil || len(typed.Files) != 1 || typed.Info == nil {
		t.Fatalf("got %+v and %+v, want one typed file", typed, failure)
	}
	if dependency := own.universe.plain.byID["errors"]; dependency.Syntax != nil || dependency.TypesInfo != nil {
		t.Error("the code of a dependency is still held")
	}
}
