package walk

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// How far calls off the chain are followed.
const (
	deepestCall      = 10 // with something that stems from the request
	deepestSmallCall = 3  // to learn what a small function returns
	smallFunction    = 120
	mostCallees      = 6
)

// outcome is one way in which a call returns.
type outcome struct {
	*state
	result *Value
}

func (w *walker) call(s *state, call graph.Value) []outcome {
	args := w.getAll(s, call, call.Instr().Operands())
	result := w.modelled(s, call, args)
	if result == nil {
		if outcomes, followed := w.enter(s, call, args); followed {
			return outcomes
		}
		result = w.opaque(s, call, args)
	}
	if w.dead {
		w.dead = false
		return nil
	}
	return []outcome{{s, result}}
}

// modelled returns the result of a call whose meaning is known, and otherwise nil.
func (w *walker) modelled(s *state, call graph.Value, args []*Value) *Value {
	mode := call.Instr().Call.Mode
	switch {
	case mode == ir.Builtin:
		return w.builtin(s, call, args)
	case call.Request().Verb != kube.NoVerb:
		return w.request(s, call, args)
	}
	model := call.Model()
	if mode == ir.Dynamic && len(args) == 1 && args[0].sort == failure && call.Type().Kind == ir.Bool {
		// A loop that tries a list of predicates is true if any of them is.
		if callee := w.get(s, call.Arg(0)); callee.sort == matchers {
			return w.askAll(s, call, callee.at, args[0])
		}
	}
	if mode == ir.Dynamic && model == (kube.Model{}) {
		if model = w.modelOf(w.get(s, call.Arg(0))); model == (kube.Model{}) {
			model = w.modelOfVariable(call.Arg(0).Only())
		}
	}
	if kube.FalseOfEmpty(call.Callee()) && (args[0].isHollow() || w.unread != nil && w.unstored(s, args[0])) {
		return w.no
	}
	if model.Role != kube.NoRole {
		if result := w.library(s, call, args, model); result != nil {
			return result
		}
	}
	if len(args) == 0 || call.Callee().Recv == "" && mode != ir.Invoke {
		return nil
	}
	if args[0].sort == failure {
		return w.errorMethod(call, args[0])
	}
	if call.Callee().Name == "IsZero" && call.Operand(0).Type().Name == kube.Result {
		if requeue := w.requeueOf(s, args[0], call.Operand(0).Type()); requeue != MayRequeue {
			return w.truth(requeue == NoRequeue, 0)
		}
	}
	return w.accessor(s, call, args)
}

func (w *walker) modelOf(fn *Value) kube.Model {
	if fn.sort != function || fn.at.Op() != ir.FuncRef {
		return kube.Model{}
	}
	return w.prog.Model(kube.ParseSymbol(fn.at.Instr().Name))
}

// modelOfVariable models a func variable that is known to hold a library's function.
func (w *walker) modelOfVariable(origin graph.Value) kube.Model {
	if origin.Op() == ir.Load && origin.Arg(0).Op() == ir.Global {
		origin = origin.Arg(0)
	} else if origin.Op() != ir.FuncRef {
		return kube.Model{}
	}
	return w.prog.Model(kube.ParseSymbol(origin.Instr().Name))
}

// enter follows a call into its callees, if that can tell something.
func (w *walker) enter(s *state, call graph.Value, args []*Value) ([]outcome, bool) {
	callee := w.unknown
	if call.Instr().Call.Mode == ir.Dynamic {
		callee = w.get(s, call.Arg(0))
	}
	if child := w.chain[call]; child != nil {
		return w.reenter(s, child, callee, args), true
	}
	if i := slices.IndexFunc(w.Repeaters, func(r *graph.Repeater) bool { return r.Recursion == call }); i >= 0 {
		w.recurse(s, w.Repeaters[i], args)
		return nil, true
	}
	if call.Op() == ir.Go {
		return nil, false
	}
	frames := w.callees(call, callee, args)
	if len(frames) == 0 || len(frames) > mostCallees || !w.worthEntering(s, call, frames, append(slices.Clip(args), callee)) {
		return nil, false
	}
	detour := w.detour
	if frames[0].Parent == nil {
		w.detour = call
	}
	var outcomes []outcome
	for _, frame := range frames {
		for _, e := range w.invoke(s.clone(), frame, callee, args) {
			outcomes = append(outcomes, outcome{e.state, w.results(w.markDecided(s, args, e.results))})
		}
	}
	w.detour = detour
	return outcomes, true
}

// markDecided notes that the truth values which a function makes of the error depend on it.
func (w *walker) markDecided(s *state, args, results []*Value) []*Value {
	if s.carriedBy(args).isError() {
		for i, result := range results {
			if result.sort == boolean {
				results[i] = w.with(result, decided|tracked)
			}
		}
	}
	return results
}

func (w *walker) callees(call graph.Value, callee *Value, args []*Value) []*graph.Frame {
	var fn *ir.Func
	var closure graph.Value
	switch targets := call.Targets(); {
	case callee.sort == function:
		if fn = w.prog.Func(callee.at.Instr().Name); callee.at.Op() == ir.Closure {
			closure = callee.at
		}
	case call.Instr().Call.Mode == ir.Invoke && args[0].sort == failure:
		fn = w.prog.Method(args[0].text, call.Callee().Name)
	case len(targets.Recursive) == 1 && len(targets.Frames) == 0 && !w.detour.Valid() && !w.prog.Effects(targets.Recursive[0]).Has(graph.Writes):
		return []*graph.Frame{w.prog.Loose(targets.Recursive[0])}
	case targets.Open && call.Instr().Call.Mode != ir.Invoke:
		return nil
	default:
		return targets.Direct()
	}
	if fn == nil {
		return nil
	}
	if frame := call.Frame.Child(call.Ref, fn, closure, nil); frame != nil {
		return []*graph.Frame{frame}
	}
	return nil
}

func (w *walker) worthEntering(s *state, call graph.Value, frames []*graph.Frame, args []*Value) bool {
	if w.depth >= deepestCall {
		return false
	}
	effects, fn := call.Effects(), frames[0].Fn
	if s.carriedBy(args) != nil || call.Op() == ir.Defer && fn.Parent != "" && !fn.Synthetic {
		return true
	}
	if effects.Has(graph.Requeues) && !effects.Has(graph.Writes) && slices.ContainsFunc(fn.Instrs[:fn.Params], func(p ir.Instr) bool {
		return p.Type.Error || p.Type.Name == kube.Result
	}) {
		return true // it requeues or not, by the outcome that it is told
	}
	touchesKind := w.prog.MayHold(effects.Written, w.kind) || w.prog.MayHold(effects.Read, w.kind)
	for i, arg := range args {
		switch {
		case arg.is(signal) || arg.sort == version || w.unstored(s, arg):
			return true
		case arg.sort == function && fn.Parent != "" && i == len(args)-1 && (touchesKind || !effects.Has(graph.Writes)) && w.depth < deepestSmallCall:
			return true
		case arg.sort == symbol && w.Object.Valid() && (s.round != nil || w.sent != nil) && w.depth < deepestSmallCall && !effects.Has(graph.Writes) &&
			call.Operand(i).Type().Object && w.outdated(s, arg) && slices.ContainsFunc(fn.Results, func(t *ir.Type) bool { return t.Name == w.kind }):
			return true // it may return a copy
		case arg.sort == symbol && w.sent != nil && w.prog.MayHold(effects.Written, w.kind) && w.holdsSent(s, arg):
			return true
		}
	}
	if w.depth >= deepestSmallCall || len(fn.Instrs) > smallFunction || effects.Has(graph.Reads|graph.Writes) {
		return false
	}
	for i, param := range fn.Instrs[:min(fn.Params, len(args))] {
		if param.Type.Error && len(fn.Results) > 0 && (args[i].sort == null || args[i].sort == failure) {
			return true
		}
	}
	return w.reacts(s, call) && (effects.Has(graph.Exits) || ir.ErrorIndex(fn.Results) >= 0 || !effects.Has(graph.Logs|graph.Requeues) && len(fn.Results) == 0) ||
		slices.ContainsFunc(fn.Results, func(t *ir.Type) bool { return t.Name == kube.Result })
}

// holdsSent reports whether v is the object that was just written, or holds it in a field.
func (w *walker) holdsSent(s *state, v *Value) bool {
	return w.versionOf(s, v) == w.sent || w.sent.at == v.at && !v.is(late) && strings.HasPrefix(w.sent.text, v.text+".")
}

func (w *walker) invoke(s *state, f *graph.Frame, callee *Value, args []*Value) []exit {
	for i := range min(f.Fn.Params, len(args)) {
		arg := args[i]
		if t := f.Fn.Instrs[i].Type; arg.sort == failure && arg.tail != nil && t.Kind != ir.Interface && t.Name == arg.text {
			arg = arg.tail
		}
		w.set(s, f.At(ir.Ref(i)), arg)
	}
	for i := 0; callee.sort == function && i < f.Fn.Free; i++ {
		w.set(s, f.At(ir.Ref(f.Fn.Params+i)), w.binding(callee, i))
	}
	w.depth++
	defer func() { w.depth-- }()
	return w.exec(f, []path{{s, f.Fn.Blocks[0].Start}})
}
