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

// Earlier calls visit with each call that can run before the write in its entry point.
func (w *Write) Earlier(visit func(call graph.Value) bool) bool {
	for site := range w.At.Chain() {
		for call := range site.Frame.Calls() {
			if call != site && graph.Precedes(call, site) && visit(call) {
				return true
			}
		}
		if site.Frame == w.Entry.Top {
			break
		}
	}
	return false
}

// Looks returns a call before the write that reads objects of its kind, within r if that is given.
func (w *Write) Looks(r *graph.Repeater) graph.Value {
	var look graph.Value
	w.Earlier(func(call graph.Value) bool {
		if (r == nil || r.Holds(call)) && w.Analysis.Prog.MayHold(call.Effects().Read, w.Kind) {
			look = call
		}
		return look.Valid()
	})
	return look
}

// Absence returns the Get whose NotFound leads to the write, where its success does not.
func (w *Write) Absence() graph.Value {
	var found graph.Value
	var search func(call graph.Value, depth int) bool
	search = func(call graph.Value, depth int) bool {
		const maxDepth = 3
		if !w.Analysis.Prog.MayHold(call.Effects().Read, w.Kind) {
			return false
		}
		if call.Request().Verb == kube.Get {
			get := w.Analysis.At(call)
			missing := get.Misses(w.At)
			if len(missing.Tests) > 0 && missing.Leads(w.At) && !get.LeadsTo(w.At) {
				found = call
			}
			return found.Valid()
		}
		return depth < maxDepth && slices.ContainsFunc(call.Targets().Direct(), func(f *graph.Frame) bool {
			return slices.ContainsFunc(slices.Collect(f.Calls()), func(inner graph.Value) bool { return search(inner, depth+1) })
		})
	}
	w.Earlier(func(call graph.Value) bool { return search(call, 0) })
	return found
}

// Misses returns what follows a Get's NotFound, until request has had its turn.
func (w *Write) Misses(request graph.Value) *walk.Trace {
	site, _ := graph.Meet(w.At, request)
	return w.Analysis.machine.Walk(w.scenario(kube.NotFound, site.Frame))
}
