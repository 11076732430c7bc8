package graph

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Where the chains of calls begin.

// starts returns the home functions that may write, and the imported ones that may call them back.
func (p *Program) starts() []*ir.Func {
	var funcs []*ir.Func
	methods := map[string]bool{}
	var callbacks []Value
	for _, fn := range p.Home.Funcs {
		if !p.Sees(fn) || !p.Effects(fn).Has(Writes) {
			continue
		}
		funcs = append(funcs, fn)
		if name := ir.ShortName(fn.Name); fn.Recv != "" && fn.Parent == "" && !methods[name] {
			methods[name] = true
			callbacks = append(callbacks, p.Invocations(name)...)
		}
	}
	if len(funcs) > 0 {
		for _, call := range p.Invocations("Get") {
			if call.Model().Role == kube.Dequeues {
				callbacks = append(callbacks, call)
			}
		}
	}
	seen := map[*ir.Func]bool{}
	for len(callbacks) > 0 {
		fn := callbacks[0].Frame.Fn
		callbacks = callbacks[1:]
		if !seen[fn] && fn.Package != p.Home.Path && p.Effects(fn).Has(WritesAtHome) {
			seen[fn] = true
			funcs = append(funcs, fn)
			callbacks = slices.Concat(callbacks, p.Callers(fn.ID), p.Mentions(fn))
		}
	}
	return funcs
}

// callersFirst orders funcs, and what they call on the way to a write at home, so
// that a function comes before its callees unless they form a cycle.
func (p *Program) callersFirst(funcs []*ir.Func) []*ir.Func {
	var order []*ir.Func
	seen, wanted := map[*ir.Func]bool{}, map[*ir.Func]bool{}
	var visit func(fn *ir.Func)
	visit = func(fn *ir.Func) {
		if seen[fn] || !p.Effects(fn).Has(WritesAtHome) {
			return
		}
		seen[fn] = true
		for _, callee := range p.summarize(fn).callees {
			visit(callee)
		}
		order = append(order, fn)
	}
	for _, fn := range funcs {
		wanted[fn] = true
		visit(fn)
	}
	slices.Reverse(order)
	return slices.DeleteFunc(order, func(fn *ir.Func) bool { return !wanted[fn] })
}

// registered reports whether a home function is handed to a library through a struct field.
func (p *Program) registered(fn *ir.Func) bool {
	return fn.Package == p.Home.Path && p.Registration(fn).Valid()
}

// Registration returns the field of a library's struct in which fn is put, such
// as ResourceEventHandlerFuncs.AddFunc, or an invalid Value.
func (p *Program) Registration(fn *ir.Func) Value {
	var seen visited
	var follow func(v Value) Value
	follow = func(v Value) Value {
		if !seen.add(v) {
			return Value{}
		}
		for user := range v.Users() {
			var next []Value
			switch field := user.Arg(0); user.Op() {
			case ir.Store:
				if field.Op() == ir.FieldAddr && field.Instr().Owner != "" && p.PackageOf(field.Instr().Owner) == nil {
					return field
				}
			case ir.Copy, ir.Box, ir.Phi:
				next = []Value{user}
			case ir.Return:
				next = p.Callers(v.Frame.Fn.ID)
			default:
			}
			for _, value := range next {
				if field := follow(value); field.Valid() {
					return field
				}
			}
		}
		return Value{}
	}
	for _, mention := range p.Mentions(fn) {
		if field := follow(mention); field.Valid() {
			return field
		}
	}
	return Value{}
}

// Timed reports whether a timer, or a loop that waits and goes on whatever happens, runs fn or one of its near callers.
// A timer that restarts a queue's worker does not repeat its work.
func (p *Program) Timed(fn *ir.Func) bool { return p.timed(fn, map[*ir.Func]bool{}, 0) }

func (p *Program) timed(fn *ir.Func, seen map[*ir.Func]bool, depth int) bool {
	const maxDepth = 4
	if seen[fn] || depth > maxDepth || p.Loose(fn).Dequeues().Valid() {
		return false
	}
	seen[fn] = true
	for _, mention := range p.Mentions(fn) {
		for user := range mention.Users() {
			if host := user.Model().Host; host != nil && host.Style == kube.Timer {
				return true
			}
		}
		if fn.Parent != "" && p.timed(mention.Frame.Fn, seen, depth+1) {
			return true
		}
	}
	return slices.ContainsFunc(p.Callers(fn.ID), func(call Value) bool {
		return slices.ContainsFunc(call.Repeaters(), func(r *Repeater) bool { return !r.Items && r.Deaf() && r.Waits() }) ||
			p.timed(call.Frame.Fn, seen, depth+1)
	})
}
