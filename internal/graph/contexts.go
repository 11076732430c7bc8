package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// MaxDepth is the length of the longest chain of calls that is followed to a write.
const MaxDepth = 2000

// A function is entered once for each distinct run of this many calls from one
// root, which keeps the number of frames in proportion to the code.
const contextLength = 3

type contextKey [contextLength]ir.Site

// Contexts returns the frames from which a write can be reached and that a
// function of the home package takes part in, callers first.
func (p *Program) Contexts() []*Frame {
	e := enumeration{prog: p, entered: map[*ir.Func]bool{}}
	for _, fn := range p.callersFirst(p.starts()) {
		if !e.entered[fn] && fn.Package == p.Home.Path || !e.entered[fn] && e.starts(fn) || p.registered(fn) {
			e.seen = map[contextKey]int{}
			e.enter(p.Loose(fn), false)
		}
	}
	return e.frames
}

type enumeration struct {
	prog    *Program
	frames  []*Frame
	entered map[*ir.Func]bool
	seen    map[contextKey]int
}

// starts reports whether an imported function that nothing has entered leads into the home package.
func (e *enumeration) starts(fn *ir.Func) bool { return e.prog.Effects(fn).Has(WritesAtHome) }

// enter lists f and what it calls. attached is set when the home package can
// still have a say in what becomes of an error here.
func (e *enumeration) enter(f *Frame, attached bool) {
	e.entered[f.Fn] = true
	attached = f.Home() || attached && !f.Spawned() && !f.Dequeues().Valid()
	if attached {
		e.frames = append(e.frames, f)
	}
	wanted := WritesAtHome
	if attached {
		wanted = Writes
	}
	leads := func(fn *ir.Func) bool { return e.prog.Effects(fn).Has(wanted) }
	for call := range f.Calls() {
		if !slices.ContainsFunc(call.callees(), leads) {
			continue
		}
		if f.Depth >= MaxDepth {
			message := fmt.Sprintf("not followed: the calls to a write nest more than %d deep", MaxDepth)
			e.prog.Problems = append(e.prog.Problems, finding.Problem{Span: call.Span(), Function: f.Fn.Name, Message: message})
			continue
		}
		if !e.admit(call) {
			continue
		}
		for _, child := range call.Targets().Frames {
			if leads(child.Fn) || slices.ContainsFunc(call.hands(), leads) {
				e.enter(child, attached)
			}
		}
	}
}

// admit counts only the calls that say who is asking: a helper that passes a
// closure on would otherwise use up the context of every caller.
func (e *enumeration) admit(call Value) bool {
	var key contextKey
	n := 0
	for site := range call.Chain() {
		if n == 0 || !site.Frame.Fn.Synthetic && !site.Frame.TakesFunc() {
			key[n] = site.Site()
			if n++; n == contextLength {
				break
			}
		}
	}
	e.seen[key]++
	return e.seen[key] == 1
}

// TakesFunc reports whether the function has a parameter of func type.
func (f *Frame) TakesFunc() bool {
	return slices.ContainsFunc(f.Fn.Instrs[:f.Fn.Params], func(in ir.Instr) bool { return in.Type.Kind == ir.Function })
}

// Dequeues returns the call with which the function takes a key from a work queue, if it does.
func (f *Frame) Dequeues() Value {
	for call := range f.Calls() {
		if strings.HasPrefix(call.Callee().Name, "Get") && call.Model().Role == kube.Dequeues {
			return call
		}
	}
	return Value{}
}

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
