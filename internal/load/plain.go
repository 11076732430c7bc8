package load

import (
	"context"
	"sync"

	"golang.org/x/tools/go/packages"
)

// plainLoad takes the types of a whole workspace from go/packages. It shares no
// parsing or type-checking with the fast path, for which it is the reference.
type plainLoad struct {
	own  []*Package // the only ones that are checked
	once sync.Once
	byID map[string]*packages.Package
	err  error
}

func (l *plainLoad) check(ctx context.Context, p *Package) (*Typed, *Failure) {
	l.once.Do(func() { l.load(ctx, p.universe) })
	if l.err != nil {
		return nil, p.fail(Error{Message: l.err.Error()})
	}
	loaded := l.byID[p.listed.ImportPath]
	if loaded == nil {
		return nil, p.fail(Error{Message: "go/packages does not list it"})
	}
	if loaded.IllTyped {
		return nil, l.failure(p)
	}
	return &Typed{loaded.Fset, loaded.Syntax, loaded.Types, loaded.TypesInfo}, nil
}

// failure finds the import, or else p itself, that makes p ill-typed.
func (l *plainLoad) failure(p *Package) *Failure {
	for _, imported := range p.Imports {
		if loaded := l.byID[imported.listed.ImportPath]; loaded != nil && loaded.IllTyped {
			return l.failure(imported)
		}
	}
	errs := []Error{{Message: "does not compile"}}
	if found := l.byID[p.listed.ImportPath].Errors; len(found) > 0 {
		errs = nil
		for _, e := range found {
			errs = append(errs, parseError(p.universe.workspace.dir(), e.Pos, e.Msg))
		}
	}
	return p.compileFailure(errs)
}

func (l *plainLoad) load(ctx context.Context, u *universe) {
	w := u.workspace
	roots, err := packages.Load(&packages.Config{
		Context: ctx,
		// From source, because export data would mean compiling every dependency.
		Mode:       packages.LoadAllSyntax | packages.NeedModule,
		Dir:        w.dir(),
		Env:        append(w.environment(), "GOPACKAGESDRIVER=off"),
		BuildFlags: w.buildFlags(),
		Tests:      w.cfg.Tests,
		Overlay:    w.cfg.Overlay,
		Fset:       u.fset,
	}, w.sortedPatterns()...)
	l.byID, l.err = map[string]*packages.Package{}, err
	checked := map[string]bool{}
	for _, p := range l.own {
		checked[p.listed.ImportPath] = true
	}
	for p := range packages.Postorder(roots) {
		l.byID[p.ID] = p
		// Each module of a repository would otherwise hold its own copy of all its dependencies' code.
		if !checked[p.ID] {
			p.Syntax, p.TypesInfo = nil, nil
		}
	}
}
