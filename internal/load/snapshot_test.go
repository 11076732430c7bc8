package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

const layeredProject = `
-- go.mod --
module m
go 1.26
require lib v0.0.0
replace lib => ./_lib
-- top/top.go --
package top
import "m/mid"
var Probe = mid.F()
-- mid/mid.go --
package mid
import "lib"
func F() lib.T { return 1 }
-- other/other.go --
package other
-- hidden/hidden.go --
//go:build never

package hidden
-- _lib/go.mod --
module lib
go 1.26
-- _lib/lib.go --
package lib
type T int32
`

// changedKeys names the packages of after whose key is not in before.
func changedKeys(before, after *Program) string {
	var changed []string
	for _, p := range after.Packages {
		if !slices.ContainsFunc(before.Packages, func(old *Package) bool { return old.Key == p.Key }) {
			changed = append(changed, p.Path)
		}
	}
	slices.Sort(changed)
	return strings.Join(changed, " ")
}

func ranGoList(p *Program) bool { return p.Packages[0].universe.workspace.listed }

func TestChangeIsSeenAndNothingElseIsRedone(t *testing.T) {
	type change func(*testing.T, *Config)
	write := func(archive string) change {
		return func(t *testing.T, cfg *Config) { loadtest.Write(t, cfg.Dir, archive) }
	}
	overlay := func(text string) change {
		return func(_ *testing.T, cfg *Config) {
			cfg.Overlay = map[string][]byte{filepath.Join(cfg.Dir, "other", "other.go"): []byte(text)}
		}
	}
	const all = "lib m/mid m/other m/top"
	for _, c := range []struct {
		name, project string
		change        change
		lists         bool
		keys          string
	}{
		{"nothing", layeredProject, write(""), false, ""},
		{"same bytes", layeredProject, write(layeredProject), false, ""},
		{"file that is not Go", layeredProject, write("-- mid/notes.md --\n-- mid/.mid.go.swp --\n"), false, ""},
		{"body and comments", layeredProject, write("-- mid/mid.go --\npackage mid\nimport \"lib\"\n\n// F is.\nfunc F() lib.T {\n\treturn 2\n}\n"), false, "m/mid"},
		{"signature", layeredProject, write("-- mid/mid.go --\npackage mid\nimport \"lib\"\nfunc F() *lib.T { return nil }\n"), false, "m/mid m/top"},
		{"same size and time", layeredProject, func(t *testing.T, cfg *Config) {
			name := filepath.Join(cfg.Dir, "_lib", "lib.go")
			info, err := os.Stat(name)
			loadtest.Must(t, err)
			loadtest.Write(t, cfg.Dir, "-- _lib/lib.go --\npackage lib\ntype T int64\n")
			loadtest.Must(t, os.Chtimes(name, info.ModTime(), info.ModTime()))
		}, false, "lib m/mid m/top"},
		{"new import", layeredProject, write("-- other/other.go --\npackage other\nimport \"m/mid\"\nvar Probe = mid.F()\n"), true, "m/other"},
		{"second import declaration", layeredProject, write("-- top/top.go --\npackage top\nimport \"m/mid\"\nimport _ \"m/other\"\nvar Probe = mid.F()\n"), true, "m/top"},
		{"new file", layeredProject, write("-- other/new.go --\npackage other\n"), true, "m/other"},
		{"new file in an import", layeredProject, write("-- _lib/new.go --\npackage lib\n"), true, "lib m/mid m/top"},
		{"new package", layeredProject, write("-- a/b/new.go --\npackage b\n"), true, "m/a/b"},
		{"constraint removed", layeredProject, write("-- hidden/hidden.go --\npackage hidden\n"), true, "m/hidden"},
		{"constraint added", layeredProject, write("-- other/other.go --\n//go:build never\n\npackage other\n"), true, ""},
		{"package removed", layeredProject, func(t *testing.T, cfg *Config) {
			loadtest.Must(t, os.RemoveAll(filepath.Join(cfg.Dir, "other")))
		}, true, ""},
		{"package becomes a module", layeredProject, write("-- other/go.mod --\nmodule n\ngo 1.26\n"), true, "n"},
		{"language version of an import", layeredProject, write("-- _lib/go.mod --\nmodule lib\ngo 1.21\n"), true, "lib m/mid m/top"},
		{"new go.work", layeredProject, write("-- go.work --\ngo 1.26\nuse .\n"), true, ""},
		{"tags", layeredProject, func(_ *testing.T, cfg *Config) { cfg.Tags = []string{"never"} }, true, "m/hidden"},
		{"platform", layeredProject, func(_ *testing.T, cfg *Config) { cfg.Env = []string{"GOOS=plan9", "GOARCH=386"} }, true, all},
		{"overlay of a declaration", layeredProject, overlay("package other\nvar Probe int"), false, "m/other"},
		{"overlay of an import", layeredProject, overlay("package other\nimport \"lib\"\nvar Probe lib.T"), true, "m/other"},
		{"vendored file", vendored, write("-- vendor/example.com/dep/dep.go --\npackage dep\ntype T uint64\n"), true, "m"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			cfg := Config{Dir: loadtest.Project(t, c.project), Cache: cache.Open(t.TempDir())}
			loadtest.Settle()
			_, before := describe(t, cfg)
			c.change(t, &cfg)
			got, after := describe(t, cfg)
			cfg.Cache = nil
			if want, _ := describe(t, cfg); got != want {
				t.Errorf("with the cache:\n%s\nwithout:\n%s", got, want)
			}
			if ranGoList(after) != c.lists || changedKeys(before, after) != c.keys {
				t.Errorf("ran go list: %t, changed keys: %q; want %t, %q", ranGoList(after), changedKeys(before, after), c.lists, c.keys)
			}
		})
	}
}

func TestListingWithAnErrorIsNotKept(t *testing.T) {
	t.Parallel()
	cfg := Config{Dir: loadtest.Project(t, goMod+"-- a.go --\npackage a\nimport _ \"example.com/gone\"\n"), Cache: cache.Open(t.TempDir())}
	loadtest.Settle()
	describe(t, cfg)
	if _, again := describe(t, cfg); !ranGoList(again) {
		t.Error("go list did not run again")
	}
}

func TestEditDuringARunIsNoticed(t *testing.T) {
	t.Parallel()
	dir := loadtest.Project(t, layeredProject)
	program := Load(t.Context(), Config{Dir: dir, Patterns: []string{"./top"}, Env: loadtest.Env(), Cache: cache.Open(t.TempDir())})
	if program.Changed() {
		t.Fatal("changed before the edit")
	}
	loadtest.Write(t, dir, "-- _lib/lib.go --\npackage lib\ntype T int64\n")
	if _, failure := program.Packages[2].Check(t.Context()); failure != nil || !program.Changed() {
		t.Errorf("failure: %v, changed: %t", failure, program.Changed())
	}
}

func TestFreshStampIsNotTrusted(t *testing.T) {
	now := time.Unix(1000, 500e6)
	for changed, want := range map[time.Time]bool{
		now.Add(-time.Millisecond): false, now.Add(time.Hour): false, now.Add(-100 * time.Millisecond): true,
		time.Unix(999, 0): false, time.Unix(997, 0): true, // a file system that keeps only seconds
	} {
		if got := (stamp{Changed: changed.UnixNano()}).before(now); got != want {
			t.Errorf("changed %v ago: trusted is %t", now.Sub(changed), got)
		}
	}
}
