package driver

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// In layers, top imports mid, which imports util and what passes for a
// Kubernetes library. Package aside has nothing to do with any of them.
const layers = `
-- go.mod --
module m
go 1.26
require k8s.io/lib v1.0.0
-- vendor/modules.txt --
# k8s.io/lib v1.0.0
## explicit; go 1.26
k8s.io/lib
-- vendor/k8s.io/lib/lib.go --
package lib
func F() int { return 0 }
-- top/top.go --
package top
import "m/mid"
func F() int { return mid.F() }
-- top/top_test.go --
package top
func helper() {}
-- top/x_test.go --
package top_test
import _ "m/top"
func helper() {}
-- mid/mid.go --
package mid
import ("k8s.io/lib"; "m/util")
func F() int { return lib.F() + util.F() }
-- util/util.go --
package util
func F() int { return 1 }
-- aside/aside.go --
package aside
`

const layersFindings = "mid [util]; top [mid util]; util []"

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestSecondRunRedoesOnlyWhatAnEditCanAffect(t *testing.T) {
	t.Parallel()
	var s spy
	cfg := Config{Dir: loadtest.Project(t, layers), Env: cachedEnv(t)}
	for _, step := range []struct{ name, edit, calls string }{
		{"first run", "", "check:mid check:top check:util lower:mid lower:top lower:util"},
		{"nothing", "", ""},
		{"body at the top", "-- top/top.go --\npackage top\nimport \"m/mid\"\nfunc F() int { return -mid.F() }\n", "check:top lower:top"},
		{"body at the bottom", "-- util/util.go --\npackage util\n\nfunc F() int { return 2 }\n", "check:mid check:top check:util lower:util"},
		{"declaration", "-- mid/more.go --\npackage mid\ntype T int\n", "check:mid check:top lower:mid lower:top"},
		{"unrelated package", "-- aside/aside.go --\npackage aside\nvar V int\n", ""},
		{"test file", "-- top/top_test.go --\npackage top\nvar v int\n", ""},
	} {
		loadtest.Write(t, cfg.Dir, step.edit)
		result, calls := s.run(t, cfg)
		expect(t, step.name, calls, step.calls)
		expect(t, step.name, messages(result), layersFindings)
	}
	cfg.Options = func(dir string) (options check.Options, _ error) {
		if filepath.Base(dir) == "mid" {
			options.Wrappers = []string{"errs.Wrap"}
		}
		return options, nil
	}
	_, calls := s.run(t, cfg)
	expect(t, "options", calls, "check:mid")
}

func TestOnlyNamedPackagesAreReported(t *testing.T) {
	t.Parallel()
	cfg := Config{Dir: loadtest.Project(t, layers), Env: loadtest.Env()}
	for pattern, want := range map[string]string{"./top": "top [mid util]", "./...": layersFindings} {
		cfg.Patterns = []string{pattern}
		result, _ := new(spy).run(t, cfg)
		expect(t, pattern, messages(result), want)
		if want := []Module{{"m", cfg.Dir, pattern == "./..."}}; !slices.Equal(result.Modules, want) {
			t.Errorf("%s: modules are %v", pattern, result.Modules)
		}
	}
}

func TestTestsAddFindingsAndChangeNone(t *testing.T) {
	t.Parallel()
	result, _ := new(spy).run(t, Config{Dir: loadtest.Project(t, layers), Env: loadtest.Env(), Patterns: []string{"./top"}, IncludeTests: true})
	expect(t, "findings", messages(result), "top [mid util]; top in a test of m/top; top in a test of m/top_test")
	if files := result.Packages[0].Files; len(files) != 3 || len(result.Errors) > 0 {
		t.Errorf("files: %v, errors: %v", files, result.Errors)
	}
}

func TestBrokenPackageSparesTheOthers(t *testing.T) {
	for _, c := range []struct{ name, edit, findings, message string }{
		{"body", "-- util/util.go --\npackage util\nfunc F() int { return gone }\n", "mid []; top [mid]", "util/util.go:2:23: undefined: gone"},
		{"unrelated body", "-- aside/aside.go --\npackage aside\nfunc f() { gone() }\n", layersFindings, "aside/aside.go:2:12: undefined: gone"},
		{"declaration", "-- mid/more.go --\npackage mid\nvar V gone\n", "util []", "mid/more.go:2:7: undefined: gone\n\tnot analysed for want of m/mid: m/top"},
		{"file of another package", "-- aside/more.go --\npackage other\n", layersFindings, "found packages aside (aside.go) and other (more.go)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			cfg := Config{Dir: loadtest.Project(t, layers), Env: cachedEnv(t)}
			clean, _ := new(spy).run(t, cfg)
			cfg.Dir = loadtest.Project(t, layers+c.edit)
			for range 2 { // the cache must not hide the error
				result, _ := new(spy).run(t, cfg)
				expect(t, "findings", messages(result), c.findings)
				if len(result.Errors) != 1 || !strings.Contains(filepath.ToSlash(result.Errors[0].Error()), c.message) {
					t.Errorf("errors: %v", result.Errors)
				}
				if result.Modules[0].Whole || !clean.Modules[0].Whole {
					t.Error("only the clean module was analysed whole")
				}
			}
		})
	}
}

func TestExcludedCodeMayBeBrokenUnlessItIsNeeded(t *testing.T) {
	t.Parallel()
	cfg := Config{Env: loadtest.Env(), Dir: loadtest.Project(t, layers+`
-- hack/gen.go --
package main
import _ "example.com/gone"
-- hack/tools/go.mod --
modul
`)}
	cfg.Excludes = func(file string) bool {
		return strings.HasPrefix(file, filepath.Join(cfg.Dir, "hack")) || filepath.Base(file) == "util.go"
	}
	if result, _ := new(spy).run(t, cfg); len(result.Errors) > 0 || !result.Modules[0].Whole {
		t.Errorf("errors: %v, modules: %v", result.Errors, result.Modules)
	}
	loadtest.Write(t, cfg.Dir, "-- util/util.go --\npackage util\nfunc F() int { return gone }\n")
	if result, _ := new(spy).run(t, cfg); len(result.Errors) != 1 || result.Errors[0].Package != "m/util" {
		t.Errorf("errors: %v", result.Errors)
	}
}

func TestOverlayThatBreaksAnImporterIsAnError(t *testing.T) {
	t.Parallel()
	cfg := Config{Dir: loadtest.Project(t, layers), Env: cachedEnv(t), Patterns: []string{"./top"}}
	before, _ := new(spy).run(t, cfg)
	cfg.Overlay = map[string][]byte{filepath.Join(cfg.Dir, "util", "util.go"): []byte("package util\nfunc F() {}\n")}
	if result, _ := new(spy).run(t, cfg); len(result.Errors) != 1 || filepath.Base(result.Errors[0].File) != "mid.go" {
		t.Errorf("errors: %v", result.Errors)
	}
	cfg.Overlay = nil
	after, calls := new(spy).run(t, cfg)
	expectSame(t, "the run after the overlay", after, before)
	expect(t, "calls", calls, "")
}

func TestFixesAreMadeOnDemandAndKept(t *testing.T) {
	t.Parallel()
	var s spy
	cfg := Config{Dir: loadtest.Project(t, layers), Env: cachedEnv(t)}
	s.run(t, cfg)
	cfg.Fixes, cfg.WantFix = true, func(f finding.Finding) bool { return f.Package == "m/mid" }
	for _, want := range []string{"fix:mid", ""} {
		result, calls := s.run(t, cfg)
		expect(t, "calls", calls, want)
		expect(t, "findings", messages(result), "mid [util] advice after reading util; top [mid util]; util []")
	}
	cfg.EditOthers = true
	_, calls := s.run(t, cfg)
	expect(t, "calls with EditOthers", calls, "fix:mid")
}

func TestPanicIsAProblemAndIsNotKept(t *testing.T) {
	for _, at := range []string{"lower:util", "check:mid", "fix:top"} {
		t.Run(at, func(t *testing.T) {
			t.Parallel()
			cfg := Config{Dir: loadtest.Project(t, layers), Env: cachedEnv(t), Fixes: true}
			s := spy{before: func(call string) {
				if call == at {
					panic("boom")
				}
			}}
			result, _ := s.run(t, cfg)
			var problems []finding.Problem
			for _, p := range result.Packages {
				problems = append(problems, p.Problems...)
			}
			_, name, _ := strings.Cut(at, ":")
			if len(problems) != 1 || !problems[0].Crash || problems[0].Function != "package m/"+name || len(result.Findings()) < 2 {
				t.Errorf("problems: %v; findings: %s", problems, messages(result))
			}
			again, _ := new(spy).run(t, cfg)
			cfg.Env = loadtest.Env()
			want, _ := new(spy).run(t, cfg)
			expectSame(t, "the next run", again, want)
		})
	}
}

func TestEditDuringARunIsNotKeptUnderTheOldKey(t *testing.T) {
	t.Parallel()
	const broken = "-- util/util.go --\npackage util\nfunc F() int { return gone }\n"
	cfg := Config{Dir: loadtest.Project(t, layers+broken), Env: cachedEnv(t)}
	var once sync.Once
	cfg.Progress = func(p Progress) {
		if p.Stage == "loading" {
			once.Do(func() { loadtest.Write(t, cfg.Dir, layers) })
		}
	}
	new(spy).run(t, cfg)
	loadtest.Write(t, cfg.Dir, broken)
	if result, _ := new(spy).run(t, cfg); len(result.Errors) != 1 {
		t.Errorf("errors: %v", result.Errors)
	}
}

func TestDamagedCacheChangesNothing(t *testing.T) {
	t.Parallel()
	cfg := Config{Dir: loadtest.Project(t, layers), Env: cachedEnv(t), Fixes: true}
	want, all := new(spy).run(t, cfg)
	loadtest.Must(t, filepath.Walk(load.Getenv(cfg.Env, "CONFLICTLINT_CACHE"), func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		return os.Truncate(path, info.Size()-1)
	}))
	got, calls := new(spy).run(t, cfg)
	expectSame(t, "the run on truncated entries", got, want)
	expect(t, "calls", calls, all)

	cfg.Env = loadtest.Env("CONFLICTLINT_CACHE=" + filepath.Join(cfg.Dir, "go.mod"))
	got, _ = new(spy).run(t, cfg)
	expectSame(t, "the run with a cache that cannot be written", got, want)
}

func TestRunsAtOnceShareACache(t *testing.T) {
	t.Parallel()
	cfg := Config{Dir: loadtest.Project(t, layers), Env: cachedEnv(t)}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 2 {
				result, _ := new(spy).run(t, cfg)
				expect(t, "findings", messages(result), layersFindings)
			}
		})
	}
	group.Wait()
}

func TestCancelDoesNotWaitForTheEngine(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	stuck := make(chan struct{})
	defer close(stuck)
	s := spy{before: func(string) { cancel(); <-stuck }}
	r := newRun(Config{Dir: loadtest.Project(t, layers), Env: loadtest.Env()})
	r.engine = s.engine()
	if result, err := r.start(ctx); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestProgressReachesEachTotal(t *testing.T) {
	t.Parallel()
	var finished []Progress
	new(spy).run(t, Config{Dir: loadtest.Project(t, layers), Env: loadtest.Env(), Patterns: []string{"./top"}, Progress: func(p Progress) {
		if p.Done == p.Total {
			finished = append(finished, p)
		}
	}})
	if want := []Progress{{"listing", 0, 0}, {"loading", 3, 3}, {"checking", 1, 1}}; !slices.Equal(finished, want) {
		t.Errorf("got %v", finished)
	}
}

func TestRunThatCannotStart(t *testing.T) {
	t.Parallel()
	dir, invalid := loadtest.Project(t, layers), errors.New("invalid settings")
	if _, err := Run(t.Context(), Config{Dir: dir, Env: loadtest.Env("CONFLICTLINT_LOADER=quick")}); err == nil || !strings.Contains(err.Error(), "fast or plain") {
		t.Errorf("unknown loader: %v", err)
	}
	options := func(string) (check.Options, error) { return check.Options{}, invalid }
	if _, err := Run(t.Context(), Config{Dir: dir, Env: loadtest.Env(), Options: options}); !errors.Is(err, invalid) {
		t.Errorf("options: %v", err)
	}
}
