package check

import (
	"fmt"
	"sync"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/rules"
)

// A fault is reported by the first package that can see all of it.

// faultKey identifies a verdict across packages. A line gets one finding, so the line at which it stands is enough.
type faultKey struct {
	file string
	line int
}

func (c *checker) add(rule string, fault *rules.Fault, w *errflow.Write) {
	if !fault.Request.Valid() {
		fault.Request = w.At
	}
	start := fault.At
	if w != nil {
		start = w.At
	}
	v := verdict{Fault: fault, rule: rule, write: w, place: placeOf(start, fault.At, fault.Decided.Frame.Depth)}
	if fault.Tier == finding.Default {
		key := faultKey{fault.At.Span().File, fault.At.Span().Line}
		c.defaults[key] = true
		// The verdict may rest on what the caller passes in, so the import is asked whether it saw the fault.
		if (!v.place.Valid() || !fault.At.Frame.Home()) && c.seenByImport(start, key) {
			v.place = graph.Value{}
		} else if !v.place.Valid() {
			v.place = placeOf(start, fault.At, 0)
		}
	}
	c.verdicts = append(c.verdicts, v)
}

// placeOf returns wanted if that is in the home package, and otherwise the nearest call that is,
// among those from start out to the given depth.
func placeOf(start, wanted graph.Value, depth int) graph.Value {
	var place graph.Value
	for site := range start.Chain() {
		f := site.Frame
		if f.Depth < depth {
			break
		}
		methodValue := f.Fn.Synthetic && f.Parent != nil && f.Fn.Pos.Line == f.Fn.Pos.EndLine
		if f.Home() && !methodValue && (!place.Valid() || place.Frame.Depth > wanted.Frame.Depth) {
			place = site
		}
	}
	if place.Frame == wanted.Frame {
		return wanted
	}
	return place
}

func (c *checker) seenByImport(start graph.Value, key faultKey) bool {
	for site := range start.Chain() {
		if site.Frame.Home() {
			break
		}
		pkg := c.prog.PackageOf(site.Frame.Fn.Package + ".")
		if site.Frame.Fn.Test || checkOnce(pkg, func() []*ir.Package { return c.prog.ImportsOf(pkg) }, c.opts).defaults[key] {
			return true
		}
	}
	return false
}

// checked is the result of a package without its tests.
type checked struct {
	Result
	defaults map[faultKey]bool
}

// checkOnce shares the check of a package between its own run and those of its importers.
func checkOnce(pkg *ir.Package, imports func() []*ir.Package, opts Options) checked {
	type memo struct {
		once sync.Once
		checked
	}
	opts.IncludeTests = false
	stored, _ := pkg.Memo.LoadOrStore(fmt.Sprintf("%q", [][]string{opts.Passes, opts.Wrappers, opts.RetryHelpers, opts.Requeuers}), &memo{})
	m, _ := stored.(*memo)
	m.once.Do(func() { m.checked = run(graph.New(pkg, imports(), opts.declared(), false), opts) })
	return m.checked
}
