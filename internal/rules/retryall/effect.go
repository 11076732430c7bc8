package retryall

import (
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func effectInRetry(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() || !w.Locked() {
		return nil
	}
	o := w.On(kube.Conflict)
	for _, round := range o.Resends() {
		effect, what := round.Act, "a command or an HTTP request"
		if !effect.Valid() {
			effect, what = repeatedCreate(w, round.Repeater), "a Create that has no fallback"
		}
		if effect.Valid() {
			fault := aboutRetry(w, round.Repeater, finding.Strict, "after each Conflict from %s, %s repeats %s", w.Name(), round.Repeater.Name(), what)
			return fault.Note(effect, "the effect")
		}
	}
	return nil
}

func repeatedCreate(w *errflow.Write, r *graph.Repeater) graph.Value {
	for _, create := range w.Siblings() {
		if create.Verb != kube.Create || !r.Holds(create.At) || !create.LeadsTo(w.At) || create.Looks(r).Valid() {
			continue
		}
		if create.Sent().Naming() == objflow.Unique || !create.On(kube.AlreadyExists).Any(walk.SingledOut|walk.Rewrote|walk.Reread) {
			return create.At
		}
	}
	return graph.Value{}
}
