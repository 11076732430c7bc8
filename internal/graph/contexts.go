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

// How often the check of one package enters a function again, for another chain of calls,
// and how often that may be a function with a write of its own, which costs far more.
const (
	MaxChains        = 250_000
	MaxChainsToWrite = 3000
)

// A function is entered once for each distinct run of this many calls from one root.
const contextLength = 3

type contextKey [contextLength]ir.Site

// Requests returns the requests in each frame from which a write can be reached
// and that a function of the home package takes part in, callers first.
func (p *Program) Requests() []Value {
	e := enumeration{prog: p, entered: map[*ir.Func]bool{}, runs: map[ir.Site]bool{}, within: map[*ir.Func]bool{}}
	for _, fn := range p.callersFirst(p.starts()) {
		if !e.entered[fn] && fn.Package == p.Home.Path || !e.entered[fn] && e.starts(fn) || p.registered(fn) {
			e.seen = map[contextKey]bool{}
			e.enter(p.Loose(fn), false)
		} else if fn.Package == p.Home.Path {
			e.followUnwanted(p.Loose(fn))
		}
	}
	return e.requests
}

type enumeration struct {
	prog     *Program
	requests []Value
	entered  map[*ir.Func]bool
	seen     map[contextKey]bool
	// runs is false for a call that every chain so far has switched off.
	runs map[ir.Site]bool
	// within holds the crowds that the current chain passes through.
	within map[*ir.Func]bool

	chains, chainsToWrite int
	exhausted             bool
}

// starts reports whether an imported function that nothing has entered leads into the home package.
func (e *enumeration) starts(fn *ir.Func) bool { return e.prog.Effects(fn).Has(WritesAtHome) }

// enter lists f and what it calls. attached is set when the home package can
// still have a say in what becomes of an error here.
func (e *enumeration) enter(f *Frame, attached bool) {
	if e.entered[f.Fn] && f.Parent != nil && !e.affords(f) {
		return
	}
	e.entered[f.Fn] = true
	attached = f.Home() || attached && !f.Spawned() && !f.Dequeues().Valid()
	for call := range f.Calls() {
		if attached && call.Request().Verb != kube.NoVerb && e.switchedOn(call) {
			e.requests = append(e.requests, call)
		}
	}
	leads := e.leads(attached)
	for call := range f.Calls() {
		if slices.ContainsFunc(call.callees(), leads) && e.switchedOn(call) {
			e.follow(call, attached)
		}
	}
}

// leads returns the test for a function that is worth entering.
func (e *enumeration) leads(attached bool) func(*ir.Func) bool {
	wanted := WritesAtHome
	if attached {
		wanted = Writes
	}
	return func(fn *ir.Func) bool { return e.prog.Effects(fn).Has(wanted) }
}

func (e *enumeration) switchedOn(call Value) bool {
	on := !call.switchedOff()
	e.runs[call.Site()] = on || e.runs[call.Site()]
	return on
}

// followUnwanted takes a write that no visible caller wants for one with no visible caller.
func (e *enumeration) followUnwanted(loose *Frame) {
	for call := range loose.Calls() {
		if runs, met := e.runs[call.Site()]; runs || !met {
			continue
		}
		if call.Request().Verb.Writes() {
			e.requests = append(e.requests, call)
		}
		if slices.ContainsFunc(call.callees(), e.leads(true)) {
			e.seen = map[contextKey]bool{}
			e.follow(call, true)
		}
	}
}

func (e *enumeration) follow(call Value, attached bool) {
	if call.Frame.Depth >= MaxDepth {
		e.report(call, "not followed: the calls to a write nest more than %d deep", MaxDepth)
		return
	}
	if !e.admit(call) {
		return
	}
	leads := e.leads(attached)
	for _, child := range call.Targets().Frames {
		if leads(child.Fn) || slices.ContainsFunc(call.hands(), leads) {
			e.enter(child, attached)
		}
	}
	e.enterCrowd(call, leads, attached)
}

// enterCrowd enters the implementations that a call has no frames for. When one of
// them calls the same method, that counts as a recursion.
func (e *enumeration) enterCrowd(call Value, leads func(*ir.Func) bool, attached bool) {
	targets := call.Targets()
	if targets.crowd == nil || e.within[targets.crowd] {
		return
	}
	e.within[targets.crowd] = true
	defer delete(e.within, targets.crowd)
	for _, fn := range e.prog.crowds[targets.crowd] {
		if !leads(fn) || e.exhausted && e.entered[fn] {
			continue
		}
		if child := call.Frame.Child(call.Ref, fn, Value{}, nil); child != nil && !slices.Contains(targets.Frames, child) {
			e.enter(child, attached)
		}
	}
}

// affords counts one more chain to a function that has been entered before.
func (e *enumeration) affords(f *Frame) bool {
	if e.exhausted {
		return false
	}
	e.chains++
	for call := range f.Calls() {
		if call.Request().Verb.Writes() {
			e.chainsToWrite++
			break
		}
	}
	const consequence = ", so from here on each function is checked for only one of its callers"
	switch {
	case e.chains > MaxChains:
		e.report(f.Call(), "more than %d chains of calls lead towards a write"+consequence, MaxChains)
	case e.chainsToWrite > MaxChainsToWrite:
		e.report(f.Call(), "more than %d chains of calls end in a write"+consequence, MaxChainsToWrite)
	default:
		return true
	}
	e.exhausted = true
	return false
}

func (e *enumeration) report(call Value, format string, limit int) {
	problem := finding.Problem{Span: call.Span(), Function: call.Frame.Fn.Name, Message: fmt.Sprintf(format, limit)}
	e.prog.Problems = append(e.prog.Problems, problem)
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
	first := !e.seen[key]
	e.seen[key] = true
	return first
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
