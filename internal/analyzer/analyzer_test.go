package analyzer_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/conflictlint/conflictlint"
	"github.com/conflictlint/conflictlint/internal/analyzer"
	"github.com/conflictlint/conflictlint/internal/settings"
	"github.com/conflictlint/conflictlint/passes/ignoreconflict"
	"github.com/conflictlint/conflictlint/passes/retryall"
	"github.com/conflictlint/conflictlint/passes/staleobject"
	"github.com/conflictlint/conflictlint/passes/unsafewrite"
)

// module is loaded once, because the libraries take seconds to type-check.
type module struct {
	dir      string
	packages []*packages.Package
}

func load(t *testing.T) module {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	archive, err := txtar.ParseFile("testdata/packages.txtar")
	if err != nil {
		t.Fatal(err)
	}
	added, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.CopyFS(dir, os.DirFS("../../examples/operator")), os.CopyFS(dir, added)); err != nil {
		t.Fatal(err)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: dir, Env: append(os.Environ(), "GOWORK=off")}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the fixtures: %v", err)
	}
	return module{dir, loaded}
}

type diagnostic struct {
	analysis.Diagnostic
	file    string
	related []string // files
}

// analyze runs the analyzers on the packages in these folders.
func (m module) analyze(t *testing.T, analyzers []*analysis.Analyzer, folders ...string) []diagnostic {
	t.Helper()
	roots := slices.DeleteFunc(slices.Clone(m.packages), func(pkg *packages.Package) bool {
		return !slices.Contains(folders, m.relative(pkg.Dir))
	})
	if len(roots) != len(folders) {
		t.Fatalf("found %v for %q", roots, folders)
	}
	graph, err := checker.Analyze(analyzers, roots, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	var all []diagnostic
	for _, action := range graph.Roots {
		if action.Err != nil {
			t.Fatal(action.Err)
		}
		fset := action.Package.Fset
		for _, d := range action.Diagnostics {
			found := diagnostic{Diagnostic: d, file: m.relative(fset.Position(d.Pos).Filename)}
			for _, related := range d.Related {
				found.related = append(found.related, m.relative(fset.Position(related.Pos).Filename))
			}
			all = append(all, found)
		}
	}
	return all
}

func (m module) relative(name string) string {
	relative, _ := filepath.Rel(m.dir, name)
	return filepath.ToSlash(relative)
}

func (m module) writeSettings(t *testing.T, text string) {
	name := filepath.Join(m.dir, ".conflictlint.yaml")
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.Remove(name) })
}

// want compares "file category" of each diagnostic, in any order.
func want(t *testing.T, diagnostics []diagnostic, want ...string) {
	t.Helper()
	var got []string
	for _, d := range diagnostics {
		got = append(got, d.file+" "+d.Category)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func joined(t *testing.T, options analyzer.Options, flags ...string) []*analysis.Analyzer {
	a := analyzer.Joined(options)
	if err := a.Flags.Parse(flags); err != nil {
		t.Fatal(err)
	}
	return []*analysis.Analyzer{a}
}

func TestAnalyzers(t *testing.T) {
	const (
		noRetry   = "main.go update-no-retry"
		stale     = "rotate/rotate.go stale-retry"
		swallowed = "rotate/rotate.go swallowed-conflict"
	)
	m := load(t)
	root := []*analysis.Analyzer{conflictlint.Analyzer}
	passes := []*analysis.Analyzer{retryall.Analyzer, ignoreconflict.Analyzer, unsafewrite.Analyzer, staleobject.Analyzer}

	t.Run("findings carry their rule and a fix", func(t *testing.T) {
		got := m.analyze(t, root, ".", "rotate", "store")
		want(t, got, noRetry, stale, swallowed)
		for _, d := range got {
			if !strings.HasSuffix(d.Message, fmt.Sprintf(" (%s)", d.Category)) || len(d.SuggestedFixes) != 1 {
				t.Errorf("%q has the category %s and %d fixes", d.Message, d.Category, len(d.SuggestedFixes))
			}
		}
	})
	t.Run("a write in an indirect import is evidence", func(t *testing.T) {
		got := m.analyze(t, root, "indirect")
		want(t, got, "indirect/indirect.go swallowed-conflict")
		if !slices.Contains(got[0].related, "store/store.go") {
			t.Errorf("the evidence is in %q", got[0].related)
		}
	})
	t.Run("a flat driver gets no related locations", func(t *testing.T) {
		got := m.analyze(t, joined(t, analyzer.Options{Flat: true}), "indirect")
		want(t, got, "indirect/indirect.go swallowed-conflict")
		if got[0].related != nil {
			t.Errorf("the evidence is in %q", got[0].related)
		}
	})
	t.Run("each pass reports its own rules", func(t *testing.T) {
		for i, own := range [][]string{nil, {swallowed}, {noRetry}, {stale}} {
			want(t, m.analyze(t, passes[i:i+1], ".", "rotate"), own...)
		}
		want(t, m.analyze(t, passes, ".", "rotate"), noRetry, stale, swallowed)
	})
	t.Run("a comment at an imported write hides the finding", func(t *testing.T) {
		want(t, m.analyze(t, append(root, passes...), "excused"))
	})
	t.Run("a malformed comment is reported, and an unused one never", func(t *testing.T) {
		want(t, m.analyze(t, root, "malformed"), "malformed/malformed.go bad-ignore")
		want(t, m.analyze(t, passes[:1], "malformed"), "malformed/malformed.go bad-ignore")
	})
	t.Run("flags", func(t *testing.T) {
		want(t, m.analyze(t, root, "lone", "generated"))
		want(t, m.analyze(t, joined(t, analyzer.Options{}, "-strict"), "lone", "generated"), "lone/lone.go update-no-retry")
		got := m.analyze(t, joined(t, analyzer.Options{}, "-include-generated"), "lone", "generated")
		want(t, got, "generated/generated.go swallowed-conflict")
		if got[0].SuggestedFixes != nil {
			t.Error("a generated file has a fix")
		}
	})
	t.Run("the driver's settings add to the file's", func(t *testing.T) {
		m.writeSettings(t, "rules: {stale-retry: off, swallowed-conflict: off}\nexclude: [main.go]\n")
		want(t, m.analyze(t, root, ".", "rotate"))

		extra := &settings.Settings{
			Dir: filepath.Join(m.dir, "lone"), Exclude: []string{"*.go"},
			Strict: true, Rules: map[string]settings.Level{"stale-retry": settings.On},
		}
		want(t, m.analyze(t, joined(t, analyzer.Options{Settings: extra}), ".", "rotate", "lone"), stale)
	})
	t.Run("invalid settings are a diagnostic", func(t *testing.T) {
		m.writeSettings(t, "strcit: true\n")
		got := m.analyze(t, root, "store")
		want(t, got, "store/store.go not-analysed")
		if !strings.Contains(got[0].Message, ".conflictlint.yaml:1") {
			t.Errorf("the message is %q", got[0].Message)
		}
	})
}

func TestCacheKeyFollowsSettings(t *testing.T) {
	m := module{dir: t.TempDir()}
	t.Chdir(m.dir)
	before := conflictlint.CacheKey()
	if err := analysis.Validate([]*analysis.Analyzer{before}); err != nil {
		t.Fatal(err)
	}
	if again := conflictlint.CacheKey(); again.Name != before.Name {
		t.Errorf("the name changed from %s to %s by itself", before, again)
	}
	m.writeSettings(t, "strict: true\n")
	if after := conflictlint.CacheKey(); after.Name == before.Name {
		t.Errorf("the name is still %s", after)
	}
}
