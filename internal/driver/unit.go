package driver

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"weak"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/load"
)

// A unit is a first-party package on its way through the stages.
type unit struct {
	*load.Package
	imports []*unit // direct and first-party
	// relevant is set when a write or its error can pass through the package: it
	// sees a Kubernetes library, or a package that does imports it. The others
	// are only type-checked.
	relevant bool
	options  check.Options
	// sourcesKey covers the source of the unit and of all units below it.
	sourcesKey cache.Key
	resultKey  cache.Key

	ir      *ir.Package
	failure *load.Failure
	crashes []finding.Problem // panics that cost a whole stage
	result  check.Result
	// partial is set when the result lacks something that a later run may have.
	partial bool
	toFix   []int // indexes into result.Findings

	mu sync.Mutex
	// checked is weak, because the syntax of all packages would take several
	// times the memory of everything else.
	checked weak.Pointer[load.Typed]
}

// typed is Check, unless an earlier result has not been collected yet.
func (u *unit) typed(ctx context.Context) (*load.Typed, *load.Failure) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if typed := u.checked.Value(); typed != nil {
		return typed, nil
	}
	typed, failure := u.Check(ctx)
	u.checked = weak.Make(typed)
	return typed, failure
}

// incomplete reports whether the first stage failed.
func (u *unit) incomplete() bool {
	return u.failure != nil || u.relevant && u.ir == nil && len(u.Files) > 0
}

func (r *run) planUnits() error {
	units := make(map[*load.Package]*unit, len(r.program.Packages))
	for _, p := range r.program.Packages {
		u := &unit{Package: p, relevant: p.Kubernetes || r.allFirstParty}
		sources := cache.NewHash("sources").Key(r.executable).Key(p.Key)
		for _, imported := range p.Imports {
			if below := units[imported]; below != nil {
				u.imports = append(u.imports, below)
				sources.Key(below.sourcesKey)
			}
		}
		u.sourcesKey = sources.Sum()
		units[p] = u
		r.units = append(r.units, u)
	}
	for _, u := range slices.Backward(r.units) {
		for _, below := range u.imports {
			below.relevant = below.relevant || u.relevant
		}
	}
	for _, u := range r.units {
		if !u.Named {
			continue
		}
		if r.cfg.Options != nil && len(u.Files) > 0 {
			var err error
			if u.options, err = r.cfg.Options(u.Dir); err != nil {
				return err
			}
		}
		u.options.IncludeTests = r.cfg.IncludeTests
		u.resultKey = cache.NewHash("result").Key(u.sourcesKey).Text(fmt.Sprintf("%t %#v", u.relevant, u.options)).Sum()
	}
	return nil
}

// withImports returns units and all units below them, each once, imports first.
func withImports(units []*unit) []*unit {
	var all []*unit
	seen := map[*unit]bool{}
	var visit func([]*unit)
	visit = func(units []*unit) {
		for _, u := range units {
			if !seen[u] {
				seen[u] = true
				visit(u.imports)
				all = append(all, u)
			}
		}
	}
	visit(units)
	return all
}
