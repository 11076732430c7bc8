package load

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

const goMod = "-- go.mod --\nmodule m\ngo 1.26\n"

// describe loads and checks everything, and gives a line for each package, error
// and excluded file, with paths relative to the folder.
func describe(t *testing.T, cfg Config) (string, *Program) {
	t.Helper()
	if cfg.Patterns == nil {
		cfg.Patterns = []string{"./..."}
	}
	cfg.Env = loadtest.Env(cfg.Env...)
	program := Load(t.Context(), cfg)
	var lines []string
	for _, e := range program.Errors {
		lines = append(lines, "error "+e.Error())
	}
	for _, file := range program.Excluded {
		lines = append(lines, "excluded "+file)
	}
	for _, p := range program.Packages {
		line := "import "
		if p.Named {
			line = "named "
		}
		line += p.listed.ImportPath
		for _, file := range p.Files {
			line += " " + filepath.Base(file)
		}
		if typed, failure := p.Check(t.Context()); failure != nil {
			line += fmt.Sprintf(": fails in %s: %v", failure.Cause.Path, failure.Errors[0])
		} else if probe, ok := typed.Types.Scope().Lookup("Probe").(*types.Var); ok {
			line += ": " + probe.Type().Underlying().String()
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(lines, "\n"), cfg.Dir, "$DIR")), program
}

const nestedModules = `
-- a/go.mod --
module a
go 1.26
-- a/a.go --
package a
type T int8
-- a/inner/go.mod --
module inner
go 1.26
-- a/inner/i.go --
package inner
-- a/testdata/go.mod --
module fixtures
-- a/testdata/f.go --
package broken(
-- b/go.mod --
module b
go 1.26
require a v0.0.0
replace a => ../a
-- b/b.go --
package b
import "a"
var Probe a.T
`

const taggedFiles = goMod + `
-- p/p.go --
package p
-- p/extra.go --
//go:build extra

package p
-- p/extra_test.go --
//go:build extra

package p
-- only/only.go --
//go:build extra

package only
`

var loadCases = []struct {
	name, project string
	cfg           Config
	want          string
}{
	{"widens to first-party imports", goMod + `
-- a/a.go --
package a
import ("m/b"; "time")
var Probe = b.F(time.Second)
-- b/b.go --
package b
func F[T any](v T) []T { return []T{v} }
-- c/c.go --
package c
`, Config{Patterns: []string{"./a"}}, "import m/b b.go\nnamed m/a a.go: []time.Duration"},

	{"import path", goMod + "-- a/a.go --\npackage a\n", Config{Patterns: []string{"m/..."}}, "named m/a a.go"},
	{"file", goMod + "-- a.go --\npackage a\n", Config{Patterns: []string{"a.go"}}, "named command-line-arguments a.go"},
	{"overlapping patterns", goMod + "-- ab/a.go --\npackage a\n", Config{Patterns: []string{"./...", "./ab/...", "./ab/../...", "./a..."}}, "named m/ab a.go"},

	{"nested modules", nestedModules, Config{}, "import a a.go\nnamed a a.go\nnamed b b.go: int8\nnamed inner i.go"},
	{"folder of a nested module", nestedModules, Config{Patterns: []string{"./b"}}, "import a a.go\nnamed b b.go: int8"},
	{"go.work that leaves a module out", nestedModules + "-- go.work --\ngo 1.26\nuse (\n./a\n./b\n)\n", Config{},
		"named a a.go\nnamed b b.go: int8\nnamed inner i.go"},
	{"ignore directive", "-- go.mod --\nmodule m\ngo 1.26\nignore ./web\n-- a.go --\npackage a\n-- web/w.go --\npackage w\n-- web/x/go.mod --\nbroken\n",
		Config{}, "named m a.go"},
	{"vendor", vendored, Config{}, "named m a.go: uint16"},

	{"build constraints", taggedFiles, Config{}, "excluded $DIR/only/only.go\nexcluded $DIR/p/extra.go\nnamed m/p p.go"},
	{"tags", taggedFiles, Config{Tags: []string{"other", "extra"}}, "named m/only only.go\nnamed m/p extra.go p.go"},
	{"tags in GOFLAGS", taggedFiles, Config{Env: []string{"GOFLAGS=-tags=extra"}}, "named m/only only.go\nnamed m/p extra.go p.go"},
	{"word size", goMod + "-- a.go --\npackage a\nimport \"unsafe\"\nvar Probe [unsafe.Sizeof(0)]bool\n", Config{Env: []string{"GOARCH=386", "GOOS=linux"}},
		"named m a.go: [4]bool"},

	{"tests", goMod + `
-- a/a.go --
package a
-- a/a_test.go --
package a
type Hook bool
-- a/x_test.go --
package a_test
import ("m/a"; _ "m/b")
var Probe a.Hook
-- b/b.go --
package b
import _ "m/a"
`, Config{Tests: true}, `import m/b [m/a.test] b.go
named m/a [m/a.test] a.go a_test.go
named m/a a.go
named m/a_test [m/a.test] x_test.go: bool
named m/b b.go`},

	{"BOM and CRLF", goMod + "-- a/a.go --\n\ufeffpackage a\r\nimport \"m/b\"\r\nvar Probe = b.V\r\n-- b/b.go --\n\ufeff// c\r\npackage b\r\nvar V = 'x'\r\n",
		Config{}, "named m/a a.go: rune\nnamed m/b b.go"},
	{"embedded file that is not built yet", goMod + "-- a.go --\npackage a\nimport _ \"embed\"\n//go:embed dist\nvar Probe string\n",
		Config{}, "named m a.go: string"},
}

const vendored = `
-- go.mod --
module m
go 1.26
require example.com/dep v1.0.0
-- a.go --
package a
import "example.com/dep"
var Probe dep.T
-- vendor/modules.txt --
# example.com/dep v1.0.0
## explicit; go 1.26
example.com/dep
-- vendor/example.com/dep/dep.go --
package dep
type T uint16
`

func TestLoad(t *testing.T) {
	for _, c := range loadCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.cfg.Dir = filepath.Join(t.TempDir(), "my projéct...v2")
			loadtest.Write(t, c.cfg.Dir, c.project)
			if got, _ := describe(t, c.cfg); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestSymbolicLinks(t *testing.T) {
	t.Parallel()
	dir := loadtest.Project(t, taggedFiles)
	link := filepath.Join(t.TempDir(), "link")
	loadtest.Must(t, os.Symlink(dir, link))
	want, _ := describe(t, Config{Dir: dir})
	got, program := describe(t, Config{Dir: link})
	if got != want || program.Packages[0].Files[0] != filepath.Join(link, "p", "p.go") {
		t.Errorf("got:\n%s\nin %s; want:\n%s", got, program.Packages[0].Files, want)
	}

	intoModule := filepath.Join(t.TempDir(), "link")
	loadtest.Must(t, os.Symlink(filepath.Join(dir, "p"), intoModule))
	if got, _ := describe(t, Config{Dir: intoModule}); !strings.HasSuffix(got, "named m/p p.go") {
		t.Errorf("through a link into the module:\n%s", got)
	}
}

func TestOverlayMayAddImportsAndFiles(t *testing.T) {
	t.Parallel()
	dir := loadtest.Project(t, goMod+"-- a.go --\npackage a\n")
	overlay := map[string][]byte{
		filepath.Join(dir, "a.go"):   []byte("package a\nimport \"unicode\"\nvar Probe = f(unicode.MaxRune)"),
		filepath.Join(dir, "new.go"): []byte("package a\nfunc f(rune) bool { return true }"),
	}
	if got, _ := describe(t, Config{Dir: dir, Overlay: overlay}); got != "named m a.go new.go: bool" {
		t.Error(got)
	}
}

func TestBadInput(t *testing.T) {
	const sound = "-- ok/ok.go --\npackage ok\n"
	nested := func(n int) string { return strings.Repeat("{", n) + strings.Repeat("}", n) }
	for _, c := range []struct {
		name, project string
		patterns      []string
		want          []string
	}{
		{"no go.mod", sound, nil, []string{"error no go.mod in $DIR"}},
		{"no go.mod for an import path", sound, []string{"m/ok"}, []string{"error no go.mod in $DIR"}},
		{"broken go.mod", "-- go.mod --\nmodul m\n" + sound, nil, []string{"error $DIR/go.mod: ", "unknown directive: modul"}},
		{"broken nested go.mod", goMod + sound + "-- n/go.mod --\nmodul n\n", nil, []string{"error $DIR/n/go.mod: ", "named m/ok ok.go"}},
		{"no such folder", goMod + sound, []string{"./ok", "./nope/..."}, []string{"error pattern ./nope/... matches no packages", "named m/ok ok.go"}},
		{"empty folder", goMod + sound + "-- docs/a.md --\n", []string{"./ok", "./docs/..."}, []string{"error pattern ./docs/... matches no packages"}},
		{"folder without Go", goMod + "-- docs/a.md --\n", []string{"./docs"}, []string{"no Go files in $DIR/docs"}},
		{"unknown import path", goMod + sound, []string{"m/nope"}, []string{"fails in m/nope"}},
		{"wildcard import path", goMod + sound, []string{"m/nope/..."}, []string{"error pattern m/nope/... matches no packages"}},
		{"all left out", taggedFiles, []string{"./only/..."}, []string{"build constraints leave out every Go file"}},
		{"missing module", goMod + sound + "-- a.go --\npackage a\nimport _ \"example.com/gone\"\n", nil,
			[]string{"fails in example.com/gone: $DIR/a.go:2:8: no required module provides package example.com/gone", "named m/ok ok.go"}},
		{"type error", goMod + "-- a.go --\npackage a\nfunc f() {\n\tx := 1\n}\n", nil, []string{"fails in m: $DIR/a.go:3:2: declared and not used: x"}},
		{"error in a declaration that is imported", goMod + "-- a.go --\npackage a\nimport _ \"m/b\"\n-- b/b.go --\npackage b\n\n// T is.\ntype T Gone\n", nil,
			[]string{"named m a.go: fails in m/b: $DIR/b/b.go:4:8: undefined: Gone"}},
		{"syntax error", goMod + "-- a.go --\npackage a\nfunc f() {\n\tif {\n}\n", nil, []string{"fails in m: $DIR/a.go:3:"}},
		{"import cycle", goMod + "-- a/a.go --\npackage a\nimport _ \"m/b\"\n-- b/b.go --\npackage b\nimport _ \"m/a\"\n", nil, []string{"named m/a a.go: fails", "named m/b b.go: fails", "import cycle"}},
		{"nesting", goMod + "-- a/a.go --\npackage a\nfunc f()" + nested(maxNesting+1) + "\n-- b/b.go --\npackage b\nfunc f()" + nested(maxNesting) + "\nfunc g() {}\nvar Probe int\n", nil,
			[]string{"$DIR/a/a.go:2:509: blocks nest more than 500 deep", "named m/b b.go: int"}},
		{"newer language", "-- go.mod --\nmodule m\ngo 1.20\n-- a.go --\npackage a\nvar V = min(1, 2)\n", nil, []string{"requires go1.21"}},
		{"newer than the go command", "-- go.mod --\nmodule m\ngo 1.999\n" + sound, nil, []string{"requires go >= 1.999"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got, _ := describe(t, Config{Dir: loadtest.Project(t, c.project), Patterns: c.patterns})
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("%q is not in:\n%s", want, got)
				}
			}
		})
	}
}

// A real module like this would need a newer go command to be listed.
func TestModuleNewerThanThisBuild(t *testing.T) {
	list := &listing{Packages: []*listed{{ImportPath: "m", Module: &listedModule{Dir: "dir", GoVersion: "1.999.0"}}}}
	_, failure := buildGraph(&workspace{}, list, &sources{})[0].Check(t.Context())
	if failure == nil || !strings.Contains(failure.Errors[0].Message, "needs go1.999.0, but conflictlint was built with go1.") {
		t.Errorf("got %v", failure)
	}
}
