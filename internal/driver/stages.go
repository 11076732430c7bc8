package driver

import (
	"context"
	"fmt"
	"strconv"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/load"
	"github.com/conflictlint/conflictlint/internal/lower"
)

// An engine is the work that the driver schedules and caches. Tests wrap it to
// see what a run does again.
type engine struct {
	lower func(*load.Typed) *ir.Package
	check func(*ir.Package, []*ir.Package, check.Options) check.Result
	fix   func([]finding.Finding, *fix.Package, fix.Env)
}

var realEngine = engine{
	lower: func(t *load.Typed) *ir.Package { return lower.Package(t.Fset, t.Files, t.Types, t.Info) },
	check: check.Package,
	fix:   fix.Attach,
}

// restoreResults returns the named units whose result is not in the cache.
func (r *run) restoreResults() (stale []*unit) {
	for _, u := range r.units {
		if !u.Named {
			continue
		}
		var ok bool
		if u.failure = u.ListFailure(); u.failure == nil {
			u.result, ok = cache.Load[check.Result](r.cache, u.resultKey)
		}
		if !ok {
			stale = append(stale, u)
		}
	}
	return stale
}

// lower gives u its IR. For a unit that is not relevant, an empty entry records
// that it compiles.
func (r *run) lower(ctx context.Context, u *unit) {
	if u.failure = u.ListFailure(); u.failure != nil || len(u.Files) == 0 {
		return
	}
	key := cache.NewHash("ir").Key(r.executable).Key(u.Key).Text(strconv.FormatBool(u.relevant)).Sum()
	if data, ok := r.cache.Get(key); ok {
		if !u.relevant {
			return
		}
		if decoded, err := ir.Decode(data); err == nil {
			u.ir = decoded
			return
		}
	}
	var typed *load.Typed
	if typed, u.failure = u.typed(ctx); u.failure != nil {
		return
	}
	var data []byte
	if u.relevant {
		u.ir = r.engine.lower(typed)
		if r.cache != nil {
			data = ir.Encode(u.ir)
		}
	}
	r.cacheFor(ctx).Put(key, data)
}

// check goes on without the IR of an import whose bodies do not compile. Calls
// into it are then unknown, like those into a third-party package.
func (r *run) check(ctx context.Context, u *unit) {
	if u.failure != nil {
		return
	}
	var imports []*ir.Package
	for _, below := range withImports(u.imports) {
		u.partial = u.partial || below.incomplete()
		if below.ir != nil {
			imports = append(imports, below.ir)
		}
	}
	if u.ir != nil {
		u.result = r.engine.check(u.ir, imports, u.options)
	}
	if !u.partial && !u.incomplete() {
		cache.Store(r.cacheFor(ctx), u.resultKey, u.result)
	}
}

// guard runs one stage on u, and turns a panic that the engine did not catch
// into a problem of that package.
func guard(ctx context.Context, stage string, u *unit, work func(context.Context, *unit)) {
	defer func() {
		if r := recover(); r != nil {
			u.crashes = append(u.crashes, finding.Problem{
				Span:     finding.Span{File: u.Files[0], Line: 1, Col: 1, EndLine: 1, EndCol: 1},
				Function: "package " + u.Path,
				Message:  fmt.Sprintf("panic while %s: %v", stage, r),
				Crash:    true,
			})
		}
	}()
	work(ctx, u)
}
