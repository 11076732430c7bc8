package walk

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// What the results of a function of the chain tell its caller about the failure.

// returnFromBranch looks at an error that is returned because of the failure, but is not its error.
func (w *walker) returnFromBranch(s *state, at graph.Value, results []*Value) {
	i := ir.ErrorIndex(at.Frame.Fn.Results)
	if i < 0 || w.Class == kube.Success || s.round != nil {
		return
	}
	operand := returned(at, i)
	switch v := results[i]; {
	case v.sort == failure && !v.is(tracked):
		results[i] = w.standIn(operand, v)
	case v.sort == failure || !operand.Valid() || operand.Op() == ir.Const || s.Has(SingledOut):
	case w.predates(operand), !s.Has(Logged) && v.sort == null && !w.consumes(operand):
		s.Flags |= StoodIn
	}
}

// returned gives the expression that a return statement names, looking through a named result.
func returned(ret graph.Value, i int) graph.Value {
	operand := ret.Arg(i)
	if operand.Op() != ir.Load || operand.Arg(0).Op() != ir.Alloc || len(ret.Frame.Fn.Shape().Defers) == 0 {
		return operand
	}
	start := ret.Frame.Fn.Blocks[ret.Instr().Block].Start
	for at := operand; at.Ref >= start; at.Ref-- {
		if at.Op() == ir.Store && at.Arg(0) == operand.Arg(0) {
			return at.Arg(1)
		}
	}
	return graph.Value{}
}

// predates reports whether v is an error from before the request, wrapped or not.
func (w *walker) predates(v graph.Value) bool {
	for v.Wrapped().Valid() {
		v = v.Wrapped()
	}
	origins := v.Origins()
	return !origins.Open && len(origins.Values) > 0 && !slices.ContainsFunc(origins.Values, func(origin graph.Value) bool {
		return origin.Op() == ir.Param || !origin.IsNil() && !graph.Precedes(origin, w.Request)
	}) && slices.ContainsFunc(origins.Values, func(origin graph.Value) bool { return !origin.IsNil() })
}

// consumes reports whether v is the result of a call that is given an error.
func (w *walker) consumes(v graph.Value) bool {
	call := v.Producer()
	if !call.Valid() {
		return false
	}
	for operand := range call.Operands() {
		if operand.Type().Error {
			return true
		}
	}
	return false
}

// signalReach is how many callers above the last sight of the error a result may still tell of it.
const signalReach = 2

// settle works out what the caller of a frame of the chain learns from its results.
func (w *walker) settle(f *graph.Frame, e exit) {
	if w.Class == kube.Success {
		w.returns[f] = append(w.returns[f], e.results)
	}
	carried := e.carriedBy(e.results)
	failed := carried.isError()
	if failed {
		e.noteCause(carried)
	}
	if failed && f.Parent != nil {
		e.Holder = f.Call()
		e.Flags &^= Examined | OtherThanConflict | StoodIn | Assigned | Announced | justGaveUp
	}
	if i := ir.ErrorIndex(f.Fn.Results); e.GaveUp != nil && e.Holder.Frame.Under(f) && e.GaveUp.At.Frame.Under(f) && !failed &&
		(i < 0 || e.results[i].sort != failure) && !e.Has(shrugSettled) {
		e.Flags |= Shrugged
	}
	if i := ir.ErrorIndex(f.Fn.Results); !failed && f == e.Holder.Frame && i >= 0 && e.results[i].sort == failure {
		e.Flags |= FailsAnyway
	}
	if e.GaveUp != nil && !failed {
		e.Flags |= shrugSettled
	}
	for i, v := range e.results {
		t := f.Fn.Results[i]
		switch {
		case failed && v.sort == null && t.Object && w.Request.Type().Kind == ir.Tuple:
			e.results[i] = w.make(shape{sort: empty, traits: tracked})
		case !failed && v.isConstant() && !t.Error && t.Name != kube.Result && f.Depth >= e.Holder.Frame.Depth-signalReach && w.distinct(f, i, v):
			e.results[i] = w.with(v, decided|signal)
		case !failed && v.is(decided) && (v.sort == list || v.sort == positive):
			e.results[i] = w.with(v, signal)
		case v.isConstant():
			e.results[i] = w.without(v, decided|signal|tracked)
		}
		if v = e.results[i]; f.Parent != nil && t.Object && (v.sort == empty || v.at == w.Request) {
			w.resultHolder = f.Call()
		}
		if !t.Error && e.GaveUp != nil && e.GaveUp.At.Frame == f {
			e.Flags |= FellThrough
		}
	}
}

// distinct reports whether no successful request makes f return v as its result i.
func (w *walker) distinct(f *graph.Frame, i int, v *Value) bool {
	if w.Class == kube.Success || w.Success == nil {
		return false
	}
	success, plain := w.Success(f), w.without(v, decided|signal|tracked)
	errorIndex, seen := ir.ErrorIndex(f.Fn.Results), false
	for _, results := range success.returns[f] {
		if errorIndex >= 0 && results[errorIndex].sort == failure {
			continue
		}
		other := w.without(results[i], decided|signal|tracked)
		if other == plain || !other.isConstant() && (v.sort != null || !other.isNonNil()) {
			return false
		}
		seen = true
	}
	return seen && !success.Exhausted
}

// handOver notes that a request for a requeue goes where it cannot be followed, such as a list of results to merge.
func (w *walker) handOver(s *state, operand graph.Value, v *Value) {
	if t := operand.Type(); t.Name == kube.Result && w.requeueOf(s, v, t) == WillRequeue {
		s.Flags |= Kept
	}
}

// bySetting reports whether the branch that leads to a return statement asks about a period, and about nothing in the cluster.
func bySetting(ret graph.Value) bool {
	guards := ret.Guards()
	if len(guards) == 0 || guards[0].Cond.Arg(0).Type().Error {
		return false
	}
	period := false
	observed := guards[0].Cond.Inputs(func(v graph.Value) graph.Step {
		period = period || slices.ContainsFunc(v.Type().Members(), func(t *ir.Type) bool { return t.Name == "time.Duration" })
		if v.Type().Object || v.Type().Name == kube.Result || v.Model().Role == kube.Clocks || v.Op() == ir.CallOp && v.Effects().Has(graph.Reads|graph.Writes) {
			return graph.Found
		}
		return graph.Descend
	})
	return period && !observed
}
