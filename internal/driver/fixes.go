package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix"
)

// chooseFixes returns the units that have a finding whose fix is wanted.
func (r *run) chooseFixes() []*unit {
	var units []*unit
	for _, u := range r.units {
		for i, f := range u.result.Findings {
			if u.reports(f.Span.File) && (r.cfg.WantFix == nil || r.cfg.WantFix(f)) {
				u.toFix = append(u.toFix, i)
			}
		}
		if len(u.toFix) > 0 {
			units = append(units, u)
		}
	}
	return units
}

func (r *run) fix(ctx context.Context, u *unit) {
	module := fix.FindModule(u.Dir)
	hash := cache.NewHash("fixes").Key(u.resultKey).Text(fmt.Sprintf("%#v %t %v", module, r.cfg.EditOthers, u.toFix))
	if module.Vendor != "" {
		vendored, _ := os.ReadFile(filepath.Join(module.Vendor, "modules.txt"))
		hash.Key(cache.Sum(vendored))
	}
	findings, ok := cache.Load[[]finding.Finding](r.cache, hash.Sum())
	if !ok || u.partial || len(findings) != len(u.toFix) {
		typed, failure := u.typed(ctx)
		if failure != nil {
			u.failure = failure
			return
		}
		findings = nil
		for _, i := range u.toFix {
			findings = append(findings, u.result.Findings[i])
		}
		r.engine.fix(findings, (*fix.Package)(typed), fix.Env{
			Module: module, ReadFile: r.program.ReadFile, PackageOf: packageFinder(ctx, u, (*fix.Package)(typed)), EditOthers: r.cfg.EditOthers,
		})
		if !u.partial {
			cache.Store(r.cacheFor(ctx), hash.Sum(), findings)
		}
	}
	for n, i := range u.toFix {
		u.result.Findings[i] = findings[n]
	}
}

// packageFinder sees only u and the units below it, which u's key covers.
func packageFinder(ctx context.Context, u *unit, own *fix.Package) func(file string) *fix.Package {
	var mu sync.Mutex
	checked := map[*unit]*fix.Package{u: own}
	visible := withImports([]*unit{u})
	return func(file string) *fix.Package {
		i := slices.IndexFunc(visible, func(v *unit) bool { return slices.Contains(v.Files, file) })
		if i < 0 {
			return nil
		}
		mu.Lock()
		defer mu.Unlock()
		pkg, ok := checked[visible[i]]
		if !ok {
			typed, _ := visible[i].typed(ctx)
			pkg = (*fix.Package)(typed)
			checked[visible[i]] = pkg
		}
		return pkg
	}
}
