package fix

import (
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

const clientGoModule = "k8s.io/client-go"

// Module is what decides the form of a fix. It is comparable, for cache keys.
type Module struct {
	Path, Dir string
	Go        string // the go directive, such as "1.22.0"; empty if unknown
	ClientGo  string // the version of k8s.io/client-go in the build; empty if unknown
	Vendor    string // the vendor folder; empty if the module is not vendored
}

// FindModule reads the go.mod above dir, and the go.work that uses it. What
// cannot be read stays unknown, which gives the most careful form of each fix.
func FindModule(dir string) Module {
	root := findUp(dir, "go.mod")
	mod := parseModFile(root)
	if mod == nil {
		return Module{}
	}
	m := Module{ClientGo: replaced(required(mod), mod.Replace)}
	if mod.Module != nil {
		m.Path, m.Dir = mod.Module.Mod.Path, root
	}
	if mod.Go != nil {
		m.Go = mod.Go.Version
	}
	if workDir, work := findWorkspace(root); work != nil {
		m.ClientGo = workspaceClientGo(workDir, work)
		root = workDir
	}
	if _, err := os.Stat(filepath.Join(root, "vendor", "modules.txt")); err == nil {
		m.Vendor = filepath.Join(root, "vendor")
	}
	return m
}

// hidesCancellation reports whether retry.OnError may return nil when its
// function fails with a context's error. The first such release lies after
// v0.33.0.
func (m Module) hidesCancellation() bool {
	if !semver.IsValid(m.ClientGo) || strings.HasPrefix(m.ClientGo, "v0.0.0-") {
		return true
	}
	return semver.Compare(m.ClientGo, "v0.33.0") > 0 && semver.Compare(m.ClientGo, "v0.37.0") < 0
}

// wraps reports whether the API's predicates look through wrapped errors.
func (m Module) wraps() bool { return m.clientGoAtLeast("v0.19.0") }

func (m Module) clientGoAtLeast(release string) bool {
	return semver.Major(m.ClientGo) != "v0" || strings.HasPrefix(m.ClientGo, "v0.0.0-") || semver.Compare(m.ClientGo, release) >= 0
}

// joinsErrors reports whether errors.Join and a second %w can be used.
func (m Module) joinsErrors() bool { return m.Go == "" || version.Compare("go"+m.Go, "go1.20") >= 0 }

// Unvendored returns those of paths that the vendor folder lacks.
func (m Module) Unvendored(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		if m.Vendor == "" || syntax.IsStandard(path) {
			return true
		}
		files, _ := os.ReadDir(filepath.Join(m.Vendor, path))
		return slices.ContainsFunc(files, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) == ".go" })
	})
}

func findUp(dir, name string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func parseModFile(dir string) *modfile.File {
	if dir == "" {
		return nil
	}
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil
	}
	mod, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil
	}
	return mod
}

func findWorkspace(root string) (dir string, work *modfile.WorkFile) {
	name := os.Getenv("GOWORK")
	if name == "off" {
		return "", nil
	}
	if name == "" || name == "auto" {
		if dir = findUp(root, "go.work"); dir == "" {
			return "", nil
		}
		name = filepath.Join(dir, "go.work")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return "", nil
	}
	work, err = modfile.ParseWork(name, data, nil)
	if err != nil {
		return "", nil
	}
	return filepath.Dir(name), work
}

// workspaceClientGo selects as the go command does: the highest requirement,
// then the replacements, of which those of go.work come last.
func workspaceClientGo(dir string, work *modfile.WorkFile) string {
	var highest string
	var replacements []*modfile.Replace
	for _, use := range work.Use {
		path := use.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if mod := parseModFile(path); mod != nil {
			if v := required(mod); semver.Compare(v, highest) > 0 {
				highest = v
			}
			replacements = append(replacements, mod.Replace...)
		}
	}
	return replaced(highest, append(replacements, work.Replace...))
}

func required(mod *modfile.File) string {
	for _, r := range mod.Require {
		if r.Mod.Path == clientGoModule {
			return r.Mod.Version
		}
	}
	return ""
}

func replaced(selected string, replacements []*modfile.Replace) string {
	result := selected
	for _, r := range replacements {
		if r.Old.Path == clientGoModule && (r.Old.Version == "" || r.Old.Version == selected) {
			result = r.New.Version
		}
	}
	return result
}
