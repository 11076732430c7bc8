package graph

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Targets is what a call may run.
type Targets struct {
	// Frames are the visible callees, or the callbacks that a library is given.
	Frames []*Frame
	// Recursive are the callees that are already running.
	Recursive []*ir.Func
	// Open is set when code that cannot be seen may run instead.
	Open bool

	// crowd stands for the implementations of a method when they are too many to get a frame each.
	crowd   *ir.Func
	effects *Effects
}

var (
	openTargets = &Targets{Open: true}
	unseenHost  = &kube.Host{Style: kube.Unseen}
	inlineHost  = &kube.Host{Style: kube.Inline}
)

// Direct returns the frames that the call itself enters.
func (t *Targets) Direct() []*Frame {
	if len(t.Frames) > 0 && t.Frames[0].Host != nil {
		return nil
	}
	return t.Frames
}

// funcs returns all that may run, with a stand-in for a crowd.
func (t *Targets) funcs() []*ir.Func {
	funcs := slices.Clone(t.Recursive)
	for _, frame := range t.Frames {
		funcs = append(funcs, frame.Fn)
	}
	if t.crowd != nil {
		funcs = append(funcs, t.crowd)
	}
	return funcs
}

// Targets resolves a call in its frame.
func (v Value) Targets() *Targets {
	f := v.Frame
	if known := f.targets[v.Ref]; known != nil {
		return known
	}
	if f.targets == nil {
		f.targets = map[ir.Ref]*Targets{}
	}
	f.targets[v.Ref] = openTargets // what a query sees that depends on itself
	t := &Targets{}
	t.resolve(v)
	f.targets[v.Ref] = t
	return t
}

func (t *Targets) add(call Value, fn *ir.Func, closure Value, host *kube.Host) {
	if fn == nil {
		t.Open = true
		return
	}
	child := call.Frame.Child(call.Ref, fn, closure, host)
	if child == nil {
		t.Recursive = append(t.Recursive, fn)
	} else if !slices.Contains(t.Frames, child) {
		t.Frames = append(t.Frames, child)
	}
}

func (t *Targets) resolve(call Value) {
	in, model := call.Instr(), call.Model()
	switch {
	case in.Call.Mode == ir.Builtin:
		return
	case call.Request().Verb != kube.NoVerb:
		t.Open = true
		t.addCallbacks(call, inlineHost)
		return
	case model.Host != nil:
		t.Open = true
		t.addFuncs(call, Attempt(call), model.Host)
		return
	case model.Role != kube.NoRole:
		t.Open = true
		return
	case in.Call.Mode == ir.Static:
		t.add(call, call.Frame.Prog.Func(in.Name), Value{}, nil)
	case in.Call.Mode == ir.Invoke:
		t.addMethods(call)
	default:
		t.addFuncs(call, call.Arg(0), nil)
	}
	if len(t.Frames) == 0 && len(t.Recursive) == 0 {
		t.Open = true
		t.addCallbacks(call, unseenHost)
	}
}

// Attempt returns the func argument that a library's retry or timer runs.
func Attempt(call Value) Value {
	var attempt Value
	for operand := range call.Operands() {
		if operand.Type().Kind == ir.Function {
			if attempt = operand; call.Model().Host.First {
				break
			}
		}
	}
	return attempt
}

// RetryFilter returns the predicate that picks the errors to retry, if there is one.
func RetryFilter(call Value) Value {
	var filter Value
	for operand := range call.Operands() {
		switch {
		case operand == Attempt(call):
		case call.Model().Host.Style == kube.OnError && operand.Type().Kind == ir.Function:
			return operand
		case operand.Type().Kind == ir.Slice || operand.Type().Kind == ir.Pointer:
			operand.Inputs(func(v Value) Step {
				if kube.RetryFilter(v.Callee()) {
					filter = v.Operand(0)
					return Found
				}
				return Descend
			})
		}
	}
	return filter
}

func (t *Targets) addCallbacks(call Value, host *kube.Host) {
	for operand := range call.Operands() {
		switch bare := operand.Bare(); {
		case bare.Type().Kind != ir.Function:
		case bare.Op() == ir.Closure && bare.rangeBody():
			t.addFuncs(call, bare, inlineHost)
		default:
			t.addFuncs(call, bare, host)
		}
	}
}

// rangeBody reports whether a closure is the body of a range over a function.
func (v Value) rangeBody() bool {
	fn := v.Frame.Prog.Func(v.Instr().Name)
	return fn != nil && fn.Synthetic && slices.ContainsFunc(fn.Instrs[fn.Params:fn.Params+fn.Free], func(in ir.Instr) bool {
		return len(in.Name) > 5 && in.Name[:5] == "jump$"
	})
}

func (t *Targets) addFuncs(call, fn Value, host *kube.Host) {
	if !fn.Valid() {
		return
	}
	origins := fn.Origins()
	t.Open = t.Open || origins.Open
	for _, origin := range origins.Values {
		switch origin.Op() {
		case ir.Closure:
			t.add(call, call.Frame.Prog.Func(origin.Instr().Name), origin, host)
		case ir.FuncRef:
			t.add(call, call.Frame.Prog.Func(origin.Instr().Name), Value{}, host)
		case ir.Const:
		default:
			t.Open = true
		}
	}
}

// addMethods prefers the types that are seen to reach the receiver. Where it may
// come from anywhere, every visible implementation counts.
func (t *Targets) addMethods(call Value) {
	prog, info := call.Frame.Prog, call.Instr().Call
	all := prog.implementations(info.Interface, info.Callee.Name)
	if len(all) == 0 {
		return
	}
	boxes := call.Arg(0).Boxes()
	anywhere := boxes.Open
	for _, box := range boxes.Values {
		switch {
		case box.Op() == ir.Box:
			t.add(call, prog.Method(box.Arg(0).Type().Name, info.Callee.Name), Value{}, nil)
		case box.IsNil():
		case box.Producer().Valid() && prog.PackageOf(info.Interface.Name) == nil:
			t.Open = true
		default:
			anywhere = true
		}
	}
	switch {
	case anywhere && prog.crowds[all[0]] != nil:
		t.Open, t.crowd = true, all[0]
	case anywhere:
		t.Open = t.Open || prog.PackageOf(info.Interface.Name) == nil
		for _, fn := range all {
			t.add(call, fn, Value{}, nil)
		}
	}
}

// Funcs returns a frame for each visible function that v may be, as if it were called where v stands.
func (v Value) Funcs() *Targets {
	t := &Targets{}
	t.addFuncs(v, v, unseenHost)
	return t
}
