package load

import (
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A workspace is what one run of the go command can see: a module, or the
// modules of a go.work.
type workspace struct {
	cfg     Config
	planned time.Time // before tree was read
	file    string    // its go.mod or go.work
	// patterns maps each pattern, as the go command gets it, to the user's.
	patterns map[string][]string
	// tree holds the Go files in the folders that end in "/...".
	tree []string
	// unbounded is set when tree does not cover all that the patterns can match.
	unbounded bool
	modules   []string // the folders of the modules that a go.work uses
	listed    bool     // go list has run
}

func (w *workspace) dir() string { return filepath.Dir(w.file) }

type plan struct {
	cfg        Config
	started    time.Time
	workspaces []*workspace
	patterns   []string // those of the user that have no error yet
	whole      map[string]bool
	errors     []Error
}

// planWorkspaces hands each pattern to the workspaces that hold its packages.
func planWorkspaces(cfg Config) *plan {
	p := &plan{cfg: cfg, started: time.Now(), whole: map[string]bool{}}
	for _, pattern := range cfg.Patterns {
		add := p.addImportPath
		if build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern) || p.isGoFile(pattern) {
			add = p.addFolder
		}
		if err := add(pattern); err != nil {
			p.errors = append(p.errors, Error{Message: err.Error()})
		} else {
			p.patterns = append(p.patterns, pattern)
		}
	}
	return p
}

func (p *plan) isGoFile(pattern string) bool {
	return strings.HasSuffix(pattern, ".go") && isFile(filepath.Join(p.cfg.Dir, pattern))
}

func (p *plan) addImportPath(pattern string) error {
	var w *workspace
	if module := findUp(p.cfg.Dir, "go.mod"); module != "" {
		w = p.workspaceOf(module)
	} else if work := p.workFile(p.cfg.Dir); work != "" {
		w = p.workspace(work, usedModules(work))
	} else {
		return noModule(p.cfg.Dir)
	}
	w.patterns[pattern] = []string{pattern}
	if strings.Contains(pattern, "...") || slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, pattern) {
		w.unbounded = true
	}
	for _, module := range append([]string{w.dir()}, w.modules...) {
		if file := parseModule(module); file != nil && file.Module != nil {
			if pattern == "all" || pattern == "work" || pattern == file.Module.Mod.Path+"/..." {
				p.whole[module] = true
			}
		}
	}
	return nil
}

func (p *plan) addFolder(pattern string) error {
	// The folder is all that stands before the first wildcard.
	folder, wildcard := filepath.Clean(pattern), ""
	for strings.Contains(folder, "...") {
		folder, wildcard = filepath.Dir(folder), filepath.Join(filepath.Base(folder), wildcard)
	}
	folder = absolute(p.cfg.Dir, folder)
	if _, err := os.Stat(folder); err != nil {
		return fmt.Errorf("pattern %s matches no packages: %w", pattern, err)
	}
	module := findUp(folder, "go.mod")
	if module == "" {
		// A link may lead into the middle of a module.
		if target, err := filepath.EvalSymlinks(folder); err == nil && findUp(target, "go.mod") != "" {
			folder, module = target, findUp(target, "go.mod")
		}
	}
	if wildcard != "..." {
		if module == "" {
			return noModule(folder)
		}
		w := p.add(module, filepath.Join(folder, wildcard), pattern)
		w.unbounded = w.unbounded || wildcard != ""
		return nil
	}
	if !p.addTree(module, folder, pattern) {
		return fmt.Errorf("no go.mod in %s, above it or below it: run conflictlint in a Go module", folder)
	}
	return nil
}

// addTree adds folder/... and the modules nested in it, and reports whether
// there was any module. module is empty if the folder is in none.
func (p *plan) addTree(module, folder, pattern string) bool {
	files, nested := walkTree(module, folder)
	if module != "" {
		w := p.add(module, filepath.Join(folder, "..."), pattern)
		w.tree = append(w.tree, files...)
		p.whole[module] = p.whole[module] || module == folder
	}
	for _, dir := range nested {
		p.addTree(dir, dir, pattern)
	}
	return module != "" || len(nested) > 0
}

func (p *plan) add(module, path, pattern string) *workspace {
	w := p.workspaceOf(module)
	if rel, err := filepath.Rel(w.dir(), path); err == nil {
		if path = filepath.ToSlash(rel); !build.IsLocalImport(path) {
			path = "./" + path
		}
	}
	w.patterns[path] = append(w.patterns[path], pattern)
	return w
}

// workspaceOf loads a module that go.work leaves out by itself, where the go
// command would refuse it.
func (p *plan) workspaceOf(module string) *workspace {
	if work := p.workFile(module); work != "" {
		// A go.work that cannot be read is kept, for the go command's message.
		if used := usedModules(work); used == nil || slices.Contains(used, module) {
			return p.workspace(work, used)
		}
	}
	return p.workspace(filepath.Join(module, "go.mod"), nil)
}

func (p *plan) workspace(file string, modules []string) *workspace {
	for _, w := range p.workspaces {
		if w.file == file {
			return w
		}
	}
	w := &workspace{cfg: p.cfg, planned: p.started, file: file, modules: modules, patterns: map[string][]string{}}
	p.workspaces = append(p.workspaces, w)
	return w
}

func (p *plan) workFile(dir string) string {
	switch setting := Getenv(p.cfg.Env, "GOWORK"); setting {
	case "off":
	case "", "auto":
		if root := findUp(dir, "go.work"); root != "" {
			return filepath.Join(root, "go.work")
		}
	default:
		return setting
	}
	return ""
}

func noModule(dir string) error {
	return fmt.Errorf("no go.mod in %s or above it: run conflictlint in a Go module", dir)
}
