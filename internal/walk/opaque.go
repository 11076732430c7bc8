package walk

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// A call that is not followed is known only by its effects and its signature.

// opaque models a call that is not followed.
func (w *walker) opaque(s *state, call graph.Value, args []*Value) *Value {
	effects, targets := call.Effects(), call.Targets()
	w.noteEffects(s, call, effects)
	if effects.Has(graph.Reads | graph.Writes) {
		w.Requests[call] = true
	}
	if effects.Has(graph.Logs) && !effects.Has(graph.Reads|graph.Writes) {
		w.announce(s, call)
	}
	carried := s.carriedBy(args)
	if call.Instr().Call.Mode == ir.Dynamic && carried == nil {
		carried = s.carried(w.get(s, call.Arg(0)))
	}
	if call.Model().Role != kube.Harmless {
		w.disturb(s, call, args, effects)
	}
	unseen := len(targets.Frames) == 0 && len(targets.Recursive) == 0
	if guess := kube.GuessLogger(call.Callee()); unseen && guess != kube.NoRole && !call.Type().Error {
		if result := w.library(s, call, args, kube.Model{Role: guess}); result != nil {
			return result
		}
	}
	if call.Instr().Call.Mode == ir.Dynamic && unseen && s.inBranch(call) && carried == nil {
		s.Flags |= Unsure // a callback that may well requeue
	}
	if w.reacts(s, call) && (call.Op() == ir.Go || call.Model().Host != nil || remembers(call.Callee())) && !effects.Has(graph.Requeues) {
		s.Flags |= Kept
	}
	if w.reacts(s, call) && effects.Has(graph.Postpones) && !effects.Has(graph.Writes) {
		s.Flags |= Kept // a result type of the user's
	}
	for i, arg := range args {
		w.handOver(s, call.Operand(i), arg)
	}
	if s.inBranch(call) && effects.Has(graph.Logs) {
		s.Flags |= Logged
	}
	return w.derive(s, call, carried, unseen)
}

// remembers recognises the shared containers and counters in which a failure can be noted for later.
func remembers(callee kube.Symbol) bool {
	return callee.Package == "sync/atomic" || callee.Package == "sync" && callee.Recv == "Map" || callee.Name == "Insert"
}

// disturb forgets what a call that is not followed may change.
func (w *walker) disturb(s *state, call graph.Value, args []*Value, effects *graph.Effects) {
	mode, touchesKind := call.Instr().Call.Mode, w.prog.MayHold(effects.Read, w.kind) || w.prog.MayHold(effects.Written, w.kind)
	unseen := call.Targets().Open && call.Model().Role == kube.NoRole
	refreshes := effects.Has(graph.Renews) && (touchesKind || getsSeveral(call, args)) || unseen && (mode != ir.Static || decodes(call.Callee().Name))
	if w.Object.Valid() && (touchesKind || unseen && mode == ir.Dynamic) {
		s.Flags |= refreshed
	}
	for i, arg := range args {
		if call.Operand(i).Bare().Type().Name == w.kind && arg.is(late) && !w.outdated(s, arg) && len(call.Targets().Frames) > 0 {
			s.Flags |= refreshed // it may keep the new object in place of the old
		}
	}
	for i, arg := range args {
		w.forget(s, arg)
		if hasVersion(call.Operand(i)) && refreshes {
			w.renew(s, arg)
		}
		for j := 0; (refreshes || touchesKind) && arg.sort == function && j < len(arg.at.Instr().Args); j++ {
			if captured := w.binding(arg, j); captured.sort == symbol && arg.at.Arg(j).Type().Elem().Object {
				w.renew(s, captured)
				w.renew(s, w.content(s, captured, arg.at.Arg(j).Type().Elem()))
			}
		}
	}
	if call.Instr().Call.Mode == ir.Dynamic {
		w.forget(s, w.get(s, call.Arg(0)))
	}
}

// getsSeveral reports whether a call is given a version or something that has one, besides an object to put it on.
func getsSeveral(call graph.Value, args []*Value) bool {
	versions := 0
	for i, arg := range args {
		if hasVersion(call.Operand(i)) || arg.sort == version {
			versions++
		}
	}
	return versions > 1
}

func hasVersion(v graph.Value) bool {
	t := v.Bare().Type()
	return t.Object || t.Name == kube.ObjectMeta
}

func decodes(name string) bool {
	return strings.Contains(name, "Into") || strings.Contains(name, "Unmarshal") || strings.Contains(name, "From") || strings.Contains(name, "Convert")
}

// derive returns what unseen code may make of the error or the empty result.
func (w *walker) derive(s *state, call graph.Value, carried *Value, unseen bool) *Value {
	t := call.Type()
	switch {
	case carried == nil:
		if slices.ContainsFunc(errorsPassedOn(call), func(inner graph.Value) bool { return w.get(s, inner).sort == failure }) {
			return w.make(shape{sort: failure, traits: opaque})
		}
	case carried.isHollow():
		if call.Model().Role == kube.Harmless && t.Kind == ir.Bool {
			return w.unknown // a comparison with what the code wants may go either way
		}
		if unseen && (t.Kind == ir.String || t.Kind == ir.Struct || t.Kind == ir.Bool && carried.sort == blank) {
			return w.make(shape{sort: blank, traits: tracked})
		}
		if decodes(call.Callee().Name) {
			s.Flags |= refilled
		}
	case unseen && (t.Kind == ir.String || t.Kind == ir.Slice && !t.Elem().Error):
		text := w.mask(call, carried)
		text.sort = message
		return w.make(text)
	case t.Kind == ir.Bool:
		return w.murky
	case t.Error && unseen && call.Instr().Call.Mode == ir.Static:
		s.Flags |= Unsure
		return w.make(shape{sort: failure, traits: tracked | opaque})
	case carried.sort == message && unseen:
		s.Flags |= Logged | Examined
		if kube.AnswersHTTP(call.Operand(0).Type().Name) {
			s.Flags |= Answered
		}
	case t.Kind == ir.Tuple && len(t.Elems) > 0:
		s.Flags |= Unsure
	default:
		s.Flags |= Kept
	}
	return w.fresh(call, t, "")
}
