package load

import (
	"context"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"sync"

	"github.com/conflictlint/conflictlint/internal/load/slim"
)

// declarations is a package as its importers see it.
type declarations struct {
	start   sync.Once
	done    chan struct{}
	types   *types.Package
	failure *Failure
}

// declareAll loads the declarations of packages side by side, each at most once,
// and returns the first failure.
func declareAll(ctx context.Context, packages []*Package) *Failure {
	for _, p := range packages {
		d := &p.declared
		d.start.Do(func() {
			d.done = make(chan struct{})
			go func() {
				defer close(d.done)
				d.types, d.failure = p.declare(ctx)
			}()
		})
	}
	for _, p := range packages {
		<-p.declared.done
		if p.declared.failure != nil {
			return p.declared.failure
		}
	}
	return nil
}

func (p *Package) declare(ctx context.Context) (*types.Package, *Failure) {
	if p.Path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := p.restoreDeclarations(ctx); pkg != nil {
		return pkg, nil
	}
	pkg, failure := p.declareFrom(ctx, p.Files, true)
	if failure != nil && failure.Cause == p && ctx.Err() == nil {
		// The whole source settles it: it has cgo's types, and true positions for errors.
		var names []string
		if names, failure = p.compiledFiles(ctx); failure == nil {
			pkg, failure = p.declareFrom(ctx, names, false)
		}
	}
	if failure == nil {
		p.universe.work(func() { p.storeDeclarations(pkg) })
	}
	return pkg, failure
}

func (p *Package) declareFrom(ctx context.Context, names []string, reduced bool) (pkg *types.Package, failure *Failure) {
	var files []*ast.File
	p.universe.work(func() {
		if err := ctx.Err(); err != nil {
			failure = p.fail(Error{Message: err.Error()})
		} else if !reduced {
			files, failure = p.parse(names, 0, nil)
		} else if files, failure = p.parse(names, 0, slim.Strip); failure == nil {
			slim.Prune(files, p.importName)
		}
	})
	if failure != nil {
		return nil, failure
	}
	if failure = declareAll(ctx, p.importsOf(files)); failure != nil {
		return nil, failure
	}
	p.universe.work(func() { pkg, failure = p.typeCheck(types.Config{IgnoreFuncBodies: true}, files, nil) })
	return pkg, failure
}

// work runs f when a processor is free. f must not wait for another package.
func (u *universe) work(f func()) {
	u.cpu <- struct{}{}
	defer func() { <-u.cpu }()
	f()
}

func (p *Package) importName(path string) string {
	if imported := p.byPath[path]; imported != nil {
		return imported.listed.Name
	}
	return path
}

func (p *Package) importsOf(files []*ast.File) []*Package {
	var imports []*Package
	for _, file := range files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if imported := p.byPath[path]; imported != nil && !slices.Contains(imports, imported) {
				imports = append(imports, imported)
			}
		}
	}
	return imports
}
