package retryall

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func anyError(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() {
		return nil
	}
	for _, class := range []kube.Class{kube.Forbidden, kube.Invalid} {
		o := w.On(class)
		// A class that the code names is retried on purpose.
		blind := slices.DeleteFunc(o.Resends(), func(e walk.End) bool { return e.Has(walk.SingledOut | walk.Unsure | walk.Blurred) })
		if len(blind) == 0 || len(blind) < len(o.Resends()) && !o.Any(walk.Blurred) {
			continue
		}
		r := blind[0].Repeater
		flaw := rideOutFlaw(w, o, r)
		if flaw == "" {
			return aboutRetry(w, r, finding.Strict, "%s sends %s again after a permanent error such as %s, which only delays the failure",
				r.Name(), w.Name(), class)
		}
		return aboutRetry(w, r, finding.Default, "%s sends %s again after a permanent error such as %s, which cannot succeed%s",
			r.Name(), w.Name(), class, flaw)
	}
	return nil
}

// rideOutFlaw says why a retry is not a deliberate wait for the server to recover, or returns "".
func rideOutFlaw(w *errflow.Write, o *errflow.Outcome, r *graph.Repeater) string {
	keeps := slices.ContainsFunc(o.Ends, func(e walk.End) bool {
		returned := e.GaveUp == r && e.Holder.Frame.Depth < r.At.Frame.Depth && !e.Has(walk.Causeless)
		return e.Has(walk.Logged|walk.Kept) || returned || e.Error.Present && !e.Error.Causeless
	})
	switch {
	case !r.Bounded():
		return ", and it has no limit"
	case !r.Waits():
		return ", and it does not wait between attempts"
	case !keeps:
		return ", and the cause is never reported"
	case !repeatable(w, r):
		return "; only a Conflict is worth another attempt"
	}
	return ""
}

// repeatable reports whether the write can be sent again after any error without harm.
func repeatable(w *errflow.Write, r *graph.Repeater) bool {
	if w.Verb == kube.Create {
		return w.Sent().Naming() == objflow.Unique || w.On(kube.AlreadyExists).Any(walk.SingledOut|walk.Rewrote|walk.Reread) || w.Looks(r).Valid()
	}
	if !w.Locked() || w.Verb == kube.CreateOrUpdate || w.Unchanged() {
		return true
	}
	if inner := w.On(kube.Conflict).Retry; inner != nil && inner != r && r.Holds(inner.At) {
		return true // its Conflicts have a retry of their own
	}
	return slices.ContainsFunc(w.Siblings(), func(create *errflow.Write) bool {
		return create.Verb == kube.Create && r.Holds(create.At) && kube.SameKind(create.Kind, w.Kind) &&
			(create.On(kube.AlreadyExists).Leads(w.At) || create.Looks(r).Valid())
	})
}
