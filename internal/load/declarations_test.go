package load

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
	"github.com/conflictlint/conflictlint/internal/load/typedata"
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
		expectSameAPI(t, reduced, whole.Types)
		stored := storeAndRestore(t, p, reduced)
		expectSameAPI(t, stored, whole.Types)
		for _, name := range stored.Scope().Names() {
			got, want := stored.Scope().Lookup(name).Pos(), reduced.Scope().Lookup(name).Pos()
			if whole.Fset.Position(got).Filename != whole.Fset.Position(want).Filename {
				t.Errorf("%s.%s moved to %s", p.Path, name, whole.Fset.Position(got))
			}
		}
	}
}

func storeAndRestore(t *testing.T, p *Package, pkg *types.Package) *types.Package {
	encoded, err := p.encode(pkg)
	loadtest.Must(t, err)
	data, err := typedata.Open(encoded)
	loadtest.Must(t, err)
	restored, err := p.decode(data, p.Imports)
	loadtest.Must(t, err)
	return restored
}

func expectSameAPI(t *testing.T, pkg, reference *types.Package) {
	t.Helper()
	for _, name := range reference.Scope().Names() {
		want, got := reference.Scope().Lookup(name), pkg.Scope().Lookup(name)
		if got == nil && want.Exported() {
			t.Errorf("%s is missing", want)
		} else if got != nil && describeObject(got) != describeObject(want) {
			t.Errorf(" got %s\nwant %s", describeObject(got), describeObject(want))
		}
	}
}

func describeObject(object types.Object) string {
	parts := []string{object.String(), object.Type().Underlying().String()}
	switch object := object.(type) {
	case *types.Const:
		parts = append(parts, object.Val().Kind().String(), object.Val().ExactString())
	case *types.TypeName:
		for _, receiver := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
			for method := range types.NewMethodSet(receiver).Methods() {
				parts = append(parts, method.Obj().String())
			}
		}
	}
	return fmt.Sprint(parts)
}

func TestNewSyntaxInTheLibraryOfANewerGo(t *testing.T) {
	dir := loadtest.Project(t, "-- rand.go --\npackage rand\ntype Rand int\nfunc (Rand) N[T any](T)\nfunc (Rand) Int() int\n-- other.go --\npackage other\ntype T ???\n")
	declare := func(file string) (*types.Package, *Failure) {
		list := &listing{toolchain: toolchain{"GOVERSION": "go1.999.1"}, Packages: []*listed{{ImportPath: "p", Standard: true, Dir: dir, GoFiles: []string{file}}}}
		return buildGraph(&workspace{}, list, &sources{})[0].declare(t.Context())
	}
	if pkg, failure := declare("rand.go"); failure != nil || types.NewMethodSet(pkg.Scope().Lookup("Rand").Type()).Lookup(pkg, "Int") == nil {
		t.Errorf("a generic method costs the package: %v", failure)
	}
	if _, failure := declare("other.go"); failure == nil || !strings.Contains(failure.Errors[0].Message, "build it again with go1.999") {
		t.Errorf("got %v", failure)
	}
}

func TestImportsThatNoDeclarationNeedsAreNotOpened(t *testing.T) {
	t.Parallel()
	_, program := describe(t, Config{Dir: loadtest.Project(t, goMod+"-- a.go --\npackage a\nimport \"errors\"\nvar Probe = errors.New(\"\")\n")})
	errorsPackage := program.Packages[0].byPath["errors"]
	if errorsPackage.declared.types == nil || errorsPackage.byPath["internal/reflectlite"].declared.types != nil {
		t.Error("want errors loaded, and not what only its bodies use")
	}
}

func TestDeclarationsComeFromTheCache(t *testing.T) {
	t.Parallel()
	cfg := Config{Dir: loadtest.Project(t, vendored), Patterns: []string{"."}, Env: loadtest.Env(), Cache: cache.Open(t.TempDir())}
	describe(t, cfg)
	program := Load(t.Context(), cfg)
	loadtest.Must(t, os.RemoveAll(filepath.Join(cfg.Dir, "vendor")))
	if _, failure := program.Packages[0].Check(t.Context()); failure != nil {
		t.Errorf("the import's source was needed: %v", failure.Errors)
	}
}
