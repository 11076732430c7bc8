package load

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/cache"
)

// Package is a listed package. With Config.Tests, a package that is built anew
// for a test appears once more for each such test.
type Package struct {
	Path    string
	Dir     string
	Files   []string // absolute; those that use cgo as the user wrote them
	Module  Module
	Imports []*Package // direct, first-party or not; sorted

	FirstParty bool
	Named      bool
	// ForTest is the path of the package for whose test this one is built.
	ForTest string
	// Kubernetes is set when it imports a Kubernetes library, directly or not.
	Kubernetes bool
	// Key covers all that Check's result depends on. It is zero without a cache.
	Key cache.Key

	listed   *listed
	universe *universe
	byPath   map[string]*Package // by the path in an import declaration
	failure  *Failure            // known from the listing alone
	api      cache.Key           // covers all that an importer can see
	declared declarations
	cgo      translation
}

// Module is zero for a package outside any module.
type Module struct{ Path, Dir string }

// Failure says why a package cannot be type-checked.
type Failure struct {
	// Cause is the package itself, or one that it imports.
	Cause  *Package
	Errors []Error
}

// ListFailure returns what Check would, if the listing alone shows it. Key does
// not cover this.
func (p *Package) ListFailure() *Failure { return p.failure }

// buildGraph links the listed packages and returns the first-party ones.
func buildGraph(w *workspace, list *listing, src *sources) []*Package {
	u := newUniverse(w, list.toolchain, src)
	byID := make(map[string]*Package, len(list.Packages))
	for _, l := range list.Packages {
		p := &Package{
			Dir: l.Dir, Files: l.paths(slices.Concat(l.GoFiles, l.CgoFiles)), ForTest: l.ForTest,
			FirstParty: w.firstParty(l, list.toolchain), Named: !l.DepOnly || w.cfg.AllFirstParty,
			listed: l, universe: u,
		}
		p.Path, _, _ = strings.Cut(l.ImportPath, " [")
		if l.ForTest != "" && p.Path != l.ForTest && p.Path != l.ForTest+"_test" {
			p.Named = false
		}
		if l.Module != nil {
			p.Module = Module{l.Module.Path, l.Module.Dir}
		}
		byID[l.ImportPath] = p
	}

	var own []*Package
	environment := list.toolchain.hash("package").Text(cgoSettings(w.cfg.Env)...).Sum()
	linked := make(map[*Package]bool, len(byID)) // false while its imports are
	var link func(p *Package)
	link = func(p *Package) {
		linked[p] = false
		p.failure = p.ownListFailure()
		p.Kubernetes = isKubernetes(p.Path)
		ids := importIDs(p.listed)
		p.byPath = make(map[string]*Package, len(ids))
		for _, path := range slices.Sorted(maps.Keys(ids)) {
			imported := byID[ids[path]]
			if imported == nil {
				continue
			}
			if done, seen := linked[imported]; !seen {
				link(imported)
			} else if !done {
				if p.failure = imported.failure; p.failure == nil {
					p.failure = p.fail(Error{Message: "import cycle through " + imported.Path})
				}
				continue
			}
			p.byPath[path] = imported
			p.Imports = append(p.Imports, imported)
			p.Kubernetes = p.Kubernetes || imported.Kubernetes
			if p.failure == nil {
				p.failure = imported.failure
			}
		}
		if list.prints != nil {
			p.makeKeys(environment, list.prints)
		}
		// The source of package unsafe is only documentation.
		if linked[p] = true; p.FirstParty && p.Path != "unsafe" {
			own = append(own, p)
		}
	}
	for _, l := range list.Packages {
		if _, seen := linked[byID[l.ImportPath]]; !seen {
			link(byID[l.ImportPath])
		}
	}
	u.plain.own = own
	return own
}

// importIDs maps the paths in a package's import declarations to listed packages.
func importIDs(l *listed) map[string]string {
	ids := make(map[string]string, len(l.Imports))
	for _, id := range l.Imports {
		ids[id] = id
	}
	for path, id := range l.ImportMap {
		delete(ids, id)
		ids[path] = id
	}
	// The files that cgo writes import these.
	if len(l.CgoFiles) > 0 && l.ImportPath != "runtime/cgo" {
		for _, id := range []string{"unsafe", "syscall", "runtime/cgo"} {
			ids[id] = id
		}
	}
	return ids
}

func isKubernetes(path string) bool {
	return strings.HasPrefix(path, "k8s.io/") || strings.HasPrefix(path, "sigs.k8s.io/")
}

func (p *Package) makeKeys(environment cache.Key, prints *fingerprints) {
	shared := cache.NewHash("imports").Key(environment).Text(p.Path, p.listed.Name, p.goVersion())
	for _, imported := range p.Imports {
		shared.Key(imported.api)
	}
	if len(p.listed.CgoFiles) > 0 {
		// Comments and C files declare things too.
		others := slices.DeleteFunc(slices.Clone(prints.folder(p.Dir)), func(name string) bool { return filepath.Ext(name) == ".go" })
		for _, name := range p.listed.paths(slices.Concat(p.listed.CgoFiles, others)) {
			shared.Text(name).Key(prints.file(name, false).Content)
		}
	}
	api, whole := cache.NewHash("api").Key(shared.Sum()), cache.NewHash("source").Key(shared.Sum())
	for _, name := range p.Files {
		fp := prints.file(name, false)
		p.universe.sources.expect(name, fp.Content)
		api.Key(fp.API)
		if p.FirstParty {
			whole.Text(name).Key(fp.Content)
		}
	}
	p.api, p.Key = api.Sum(), whole.Sum()
}

func (p *Package) ownListFailure() *Failure {
	if e := p.listed.Error; e != nil {
		return p.fail(parseError(p.universe.workspace.dir(), e.Pos, strings.TrimSpace(e.Err)))
	}
	if needed := p.goVersion(); p.FirstParty && newerThanBuild(needed) {
		return &Failure{p, []Error{{
			File:    filepath.Join(p.Module.Dir, "go.mod"),
			Message: fmt.Sprintf("the module needs %s, but %s", needed, rebuildAdvice(needed)),
		}}}
	}
	return nil
}

func (p *Package) fail(errs ...Error) *Failure {
	for i := range errs {
		errs[i].Package = p.Path
	}
	return &Failure{p, errs}
}
