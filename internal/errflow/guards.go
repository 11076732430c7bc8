package errflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// Guarded reports whether anything before the write could tell that its object exists
// already: a read or a deletion of that kind, or a test of recorded state.
func (w *Write) Guarded() bool {
	prog := w.Analysis.Prog
	if w.Earlier(func(call graph.Value) bool {
		if call.Request().Verb == kube.Get && w.Sent().NamedOtherThan(call) {
			return false
		}
		effects := call.Effects()
		return prog.MayHold(effects.Read, w.Kind) || prog.MayHold(effects.Deleted, w.Kind)
	}) {
		return true
	}
	for site := range w.At.Chain() {
		for branch := range site.Frame.Instrs(ir.If) {
			if graph.Precedes(branch, site) && testsState(branch.Arg(0)) {
				return true
			}
		}
		if site.Frame == w.Entry.Top {
			break
		}
		// The callee may be picked from a table of states.
		if caller := site.Frame.Call(); caller.Instr().Call.Mode == ir.Dynamic && testsState(caller.Arg(0)) {
			return true
		}
	}
	return false
}

// testsState reports whether a condition looks at something that an earlier pass may have recorded.
func testsState(cond graph.Value) bool {
	return cond.Inputs(func(v graph.Value) graph.Step {
		if v.Type().Error || v.Model().Role == kube.Dequeues || v.Op() == ir.Closure {
			return graph.Skip
		}
		if object, path := objflow.Place(v); object.Valid() {
			if top := path.Top(); top == "Spec" || top == "DeletionTimestamp" || kube.Identifies(top) || len(path) == 0 {
				return graph.Skip
			}
			return graph.Found
		}
		lookup := v.Op() == ir.Elem && v.Arg(0).Type().Kind == ir.Map
		unseen := v.Op() == ir.CallOp && v.Instr().Call.Mode != ir.Builtin && v.Targets().Open && v.Model().Role == kube.NoRole && v.Callee().Name != "IsZero"
		if lookup || unseen && v.Request().Verb == kube.NoVerb {
			return graph.Found
		}
		return graph.Descend
	})
}

// Finalizes reports whether the write runs only for an object that is being deleted.
func (w *Write) Finalizes() bool {
	for site := range w.At.Chain() {
		for _, guard := range site.Guards() {
			set := guard.Holds
			if guard.Cond.Op() == ir.Binary {
				set = guard.Holds == guard.Cond.IsNotEqual()
			} else if guard.Cond.Callee().Name == "IsZero" {
				set = !set
			}
			if set && slices.ContainsFunc(objflow.FieldsIn(guard.Cond), func(f objflow.Field) bool { return f.Path.Top() == "DeletionTimestamp" }) {
				return true
			}
		}
		if site.Frame == w.Entry.Top {
			break
		}
	}
	return false
}

// Overwritten returns a call in a loop over items whose error the next round
// replaces before anything has read it.
func (w *Write) Overwritten() graph.Value {
	for _, r := range w.Repeaters {
		if !r.Items || !slices.ContainsFunc(w.On(kube.Forbidden).Ends, func(e walk.End) bool { return e.Holder.Frame.Depth <= r.At.Frame.Depth }) {
			continue
		}
		result := r.At
		for user := range r.At.Users() {
			if user.Op() == ir.Extract && user.Type().Error {
				result = user
			}
		}
		if result.Type().Error && r.CarriesUnread(result) {
			return r.At
		}
	}
	return graph.Value{}
}

// UsesFound reports whether the object is used, or one of its kind is written, when this Get finds it.
func (w *Write) UsesFound(kind string) bool {
	for call := range w.Succeeds(w.At.Frame).Requests {
		if call.Frame.Under(w.At.Frame) && w.Analysis.Prog.MayHold(call.Effects().Written, kind) {
			return true
		}
	}
	for result := range w.At.Users() {
		if result.Op() == ir.Extract && result.Type().Object && len(result.Frame.Fn.Shape().Users[result.Ref]) > 0 {
			return true
		}
	}
	return false
}

// RefusesFound reports whether the work fails when this Get finds the object that create would make.
// AlreadyExists is then the right answer too.
func (w *Write) RefusesFound(create graph.Value) bool {
	site, _ := graph.Meet(w.At, create)
	ends := w.Analysis.machine.Walk(w.scenario(kube.Success, site.Frame)).Ends
	return len(ends) > 0 && !slices.ContainsFunc(ends, func(e walk.End) bool { return !e.Failed && e.Stop != walk.Exited })
}

// LastResort reports whether the write runs only where a patch could not be computed.
func (w *Write) LastResort() bool {
	return slices.ContainsFunc(w.At.Guards(), func(guard graph.Guard) bool {
		err, failed := objflow.Tested(guard)
		return failed && err.Only().Producer().Model().Role == kube.Diffs
	})
}

// ReadsInChain reports whether the written object was read by the same piece of work.
func (w *Write) ReadsInChain() bool {
	return slices.ContainsFunc(w.Sent().VersionReads(), func(read graph.Value) bool {
		site, _ := graph.Meet(read, w.At)
		return site.Valid()
	})
}

// KeptBetweenCalls reports whether the object lives in a field that outlives the entry point.
func (w *Write) KeptBetweenCalls() bool {
	return w.Sent().Kept && !w.ReadsInChain() && (w.Sent().Born(objflow.Answer) || w.Sent().Object.Only().Op() == ir.FieldAddr) && !w.Entry.Controller()
}

// KeptAcrossTicks reports whether a timer sends the version that failed again.
func (w *Write) KeptAcrossTicks(conflict *Outcome) bool {
	return w.Sent().Kept && slices.ContainsFunc(conflict.Ends, func(e walk.End) bool {
		return e.Stop == walk.Again && !e.Repeater.Items && !e.Has(walk.Read) && !w.Looks(e.Repeater).Valid()
	})
}

// MayPollAgain reports whether a poll's condition can return false with no error.
func MayPollAgain(condition *graph.Frame) bool {
	for ret := range condition.Returns() {
		done, err := ret.Arg(0), ret.Arg(1)
		if done.IsConst("true") || done.Op() == ir.Binary && done.Arg(0).Type().Error && graph.Equal(done.Arg(0), err) {
			continue
		}
		if call := err.Producer(); call.Valid() && call == done.Producer() && len(call.Targets().Direct()) > 0 {
			if slices.ContainsFunc(call.Targets().Direct(), MayPollAgain) {
				return true
			}
			continue
		}
		if !isSet(err, ret) {
			return true
		}
	}
	return false
}

// isSet reports whether err is plainly not nil at a return statement.
func isSet(err, ret graph.Value) bool {
	if role := err.Model().Role; role == kube.Formats || role == kube.Flattens || err.Op() == ir.Box || err.Op() == ir.Load && err.Arg(0).Op() == ir.Global {
		return true
	}
	return err.Wrapped().Valid() && isSet(err.Wrapped(), ret) || slices.ContainsFunc(ret.Guards(), func(guard graph.Guard) bool {
		subject, failed := objflow.Tested(guard)
		return failed && graph.Equal(subject, err)
	})
}

// Follows reports whether a request can run after an instruction.
// Unlike graph.Precedes, it knows which results a helper returns on the way.
func (a *Analysis) Follows(at, request graph.Value) bool {
	site, _ := graph.Meet(at, request)
	return site.Valid() && a.machine.Walk(walk.Scenario{Request: at, Top: site.Frame}).Leads(request)
}

// Unchanged reports whether the object is written just as it was read, as a storage migration does.
func (w *Write) Unchanged() bool {
	sent := w.Sent()
	if w.Verb != kube.Update || sent.Open || sent.Kept || sent.Born(objflow.Argument) || sent.Born(objflow.Unknown) {
		return false
	}
	return !slices.ContainsFunc(sent.Before(w.At), func(e objflow.Event) bool { return e.Changes() || e.Kind == objflow.Touched }) &&
		len(sent.Reads(w.At)) > 0
}
