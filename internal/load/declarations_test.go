package load

import (
	"fmt"
	"go/types"
	"slices"
	"testing"

	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

func TestDeclarationsEqualThoseOfTheWholeSource(t *testing.T) {
	t.Parallel()
	compareDeclarations(t, loadtest.Project(t, goMod), "go/types", "encoding/json", "text/template", "log/slog", "unique", "math/rand/v2")
}

// compareDeclarations covers the packages that patterns name and all their imports.
func compareDeclarations(t *testing.T, dir string, patterns ...string) {
	program := Load(t.Context(), Config{Dir: dir, Patterns: patterns, Env: loadtest.Env(), AllFirstParty: true})
	if len(program.Errors) > 0 || len(program.Packages) == 0 {
		t.Fatalf("%d packages, errors: %v", len(program.Packages), program.Errors)
	}
	for _, p := range program.Packages {
		whole, failure := p.Check(t.Context())
		if failure != nil {
			t.Fatal(failure.Errors)
		}
		// Going round declare leaves out its fallback, which would hide a fault.
		reduced, failure := p.declareFrom(t.Context(), p.Files, true)
		if failure != nil {
			if len(p.listed.CgoFiles) == 0 {
				t.Errorf("%s: %v", p.Path, failure.Errors)
			}
			continue
		}
		for _, name := range whole.Types.Scope().Names() {
			want, got := whole.Types.Scope().Lookup(name), reduced.Scope().Lookup(name)
			if got == nil && want.Exported() || got != nil && describeObject(got) != describeObject(want) {
				t.Errorf("%s: got %v, want %s", p.Path, got, describeObject(want))
			}
		}
	}
}

func describeObject(object types.Object) string {
	parts := []string{object.String()}
	if c, ok := object.(*types.Const); ok {
		parts = append(parts, c.Val().ExactString())
	}
	if named, ok := object.Type().(*types.Named); ok {
		for method := range named.Methods() {
			parts = append(parts, method.String())
		}
	}
	slices.Sort(parts)
	return fmt.Sprint(parts)
}

func TestImportsThatNoDeclarationNeedsAreNotOpened(t *testing.T) {
	t.Parallel()
	_, program := describe(t, Config{Dir: loadtest.Project(t, goMod+"-- a.go --\npackage a\nimport \"errors\"\nvar Probe = errors.New(\"\")\n")})
	errorsPackage := program.Packages[0].byPath["errors"]
	if errorsPackage.declared.types == nil || errorsPackage.byPath["internal/reflectlite"].declared.types != nil {
		t.Error("want errors loaded, and not what only its bodies use")
	}
}
