package driver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/load"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// fixtures is the module on the real Kubernetes libraries.
const fixtures = "../../testdata"

// A spy stands in for the engine. It reports one finding per package, which
// names the imports that it was given, and records what it was asked to do.
type spy struct {
	mu    sync.Mutex
	calls []string
	// before runs at the start of each call.
	before func(call string)
}

func (s *spy) record(stage, path string) {
	call := stage + ":" + path[strings.LastIndex(path, "/")+1:]
	s.mu.Lock()
	s.calls = append(s.calls, call)
	s.mu.Unlock()
	if s.before != nil {
		s.before(call)
	}
}

func (s *spy) engine() engine {
	return engine{
		lower: func(t *load.Typed) *ir.Package {
			s.record("lower", t.Types.Path())
			return realEngine.lower(t)
		},
		check: func(p *ir.Package, imports []*ir.Package, options check.Options) check.Result {
			s.record("check", p.Path)
			var below []string
			for _, imported := range imports {
				below = append(below, filepath.Base(imported.Path))
			}
			slices.Sort(below)
			result := check.Result{Findings: []finding.Finding{{Package: p.Path, Message: fmt.Sprint(below)}}}
			if i := slices.IndexFunc(p.Funcs, func(f *ir.Func) bool { return f.Name == "helper" }); i >= 0 && options.IncludeTests {
				result.Findings[0].Message = "verdict under the influence of tests"
				result.Findings = append(result.Findings, finding.Finding{Package: p.Path, Message: "in a test of " + p.Path, Span: finding.Span{File: p.Funcs[i].File}, InTest: true})
			}
			return result
		},
		fix: func(findings []finding.Finding, p *fix.Package, env fix.Env) {
			s.record("fix", p.Types.Path())
			for i := range findings {
				findings[i].Advice = "advice"
				for _, imported := range p.Types.Imports() {
					file := p.Fset.Position(imported.Scope().Lookup("F").Pos()).Filename
					if other := env.PackageOf(file); other != nil {
						findings[i].Advice += " after reading " + other.Types.Name()
					}
				}
			}
		},
	}
}

// run returns the result, and the calls that it took, sorted.
func (s *spy) run(t *testing.T, cfg Config) (*Result, string) {
	t.Helper()
	s.calls = nil
	r := newRun(cfg)
	r.engine = s.engine()
	result, err := r.start(t.Context())
	loadtest.Must(t, err)
	slices.Sort(s.calls)
	return result, strings.Join(s.calls, " ")
}

func cachedEnv(t testing.TB) []string { return loadtest.Env("CONFLICTLINT_CACHE=" + t.TempDir()) }

// fixturesEnv may download the Kubernetes libraries.
func fixturesEnv(extra ...string) []string {
	return slices.Concat(os.Environ(), []string{"CONFLICTLINT_LOADER=", "CONFLICTLINT_CACHE=off", "GOWORK=off"}, extra)
}

// kubernetesProject writes a module that needs what the fixtures need.
func kubernetesProject(t testing.TB, archive string) string {
	t.Helper()
	dir := loadtest.Project(t, archive)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(fixtures, name))
		loadtest.Must(t, err)
		loadtest.Must(t, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	return dir
}

func mustRun(t testing.TB, cfg Config) *Result {
	t.Helper()
	result, err := Run(t.Context(), cfg)
	loadtest.Must(t, err)
	return result
}

func render(t testing.TB, r *Result) []byte {
	t.Helper()
	text, err := json.MarshalIndent(r, "", " ")
	loadtest.Must(t, err)
	// The cache does not tell an empty list from none.
	return bytes.ReplaceAll(text, []byte(": []"), []byte(": null"))
}

func expectSame(t testing.TB, what string, got, want *Result) {
	t.Helper()
	a, b := strings.Split(string(render(t, got)), "\n"), strings.Split(string(render(t, want)), "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			from := max(0, i-15)
			t.Fatalf("%s differs:\n%s\nwant:\n%s", what, strings.Join(a[from:min(i+5, len(a))], "\n"), strings.Join(b[from:min(i+5, len(b))], "\n"))
		}
	}
}

func messages(r *Result) string {
	var lines []string
	for _, p := range r.Packages {
		for _, f := range p.Findings {
			lines = append(lines, strings.TrimSpace(filepath.Base(p.Path)+" "+f.Message+" "+f.Advice))
		}
	}
	return strings.Join(lines, "; ")
}
