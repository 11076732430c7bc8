package errflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// Producers returns the requests whose errors errs may be. complete is false if one
// may also be an API error from somewhere else.
func Producers(errs ...graph.Value) (requests []graph.Value, complete bool) {
	complete = true
	seen := map[graph.Value]bool{}
	var visit func(v graph.Value)
	visitErrors := func(call graph.Value) {
		for operand := range call.Operands() {
			members := []graph.Value{operand}
			if operand.Type().Kind == ir.Slice {
				members, _ = graph.Elements(operand)
			}
			for _, member := range members {
				if member.Bare().Type().Error {
					visit(member)
				}
			}
		}
	}
	visit = func(v graph.Value) {
		origins := v.Origins()
		complete = complete && !origins.Open
		for _, origin := range origins.Values {
			if seen[origin] || origin.IsNil() {
				continue
			}
			seen[origin] = true
			call := origin.Producer()
			switch role := call.Model().Role; {
			case call.Request().Verb != kube.NoVerb:
				requests = append(requests, call)
			case role == kube.Flattens:
			case role == kube.Formats || role == kube.Wraps || role == kube.Ignores || role == kube.Causes || role == kube.Unwraps:
				visitErrors(call)
			default:
				complete = false
			}
		}
	}
	for _, err := range errs {
		visit(err)
	}
	return requests, complete
}

// Accepts reports whether the predicate that call runs, or gives to a retry, is true of an API error of this class, and whether that is known.
func (a *Analysis) Accepts(call graph.Value, class kube.Class) (accepts, known bool) {
	if call.Model().Host != nil {
		return a.machine.Retries(call, class)
	}
	return a.machine.Accepts(call, class)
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

// Outermost returns the call of the retry as its user sees it: for a helper that
// is handed the attempt, the call of that helper.
func (w *Write) Outermost(r *graph.Repeater) graph.Value {
	at := r.At
	for site := range w.At.Chain() {
		if site.Frame == r.At.Frame {
			break
		}
		if binder := site.Frame.Closure.Frame; binder != nil && binder.Depth < at.Frame.Depth && at.In(binder).Valid() {
			at = at.In(binder)
		}
	}
	return at
}

// Under returns the innermost library retry of a style that encloses the write, or nil.
func (w *Write) Under(style kube.Style) *graph.Repeater {
	for _, r := range w.Repeaters {
		if r.Style() == style {
			return r
		}
	}
	return nil
}
