package errflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/walk"
)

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
