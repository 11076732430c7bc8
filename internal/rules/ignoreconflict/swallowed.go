package ignoreconflict

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func swallowed(w *errflow.Write) *rules.Fault {
	creates := w.Verb == kube.Create
	if !creates && !w.Locked() {
		return nil
	}
	o := w.On(kube.Conflict)
	lost := slices.DeleteFunc(o.With(finding.Lost), func(p errflow.Path) bool { return !p.Has(walk.SingledOut) })
	if o.Fate != finding.Lost || len(lost) == 0 || o.Any(walk.Deleted) || w.Unchanged() || creates && w.On(kube.AlreadyExists).Any(walk.SingledOut) {
		return nil
	}
	end, healing := lost[0].End, w.Healing()
	if creates && healing.Verdict == control.Healed {
		healing = control.Healing{} // the rival wrote a quota, which nobody here watches
	}
	shown := healing.Verdict <= control.Unhealed && !rules.AlsoControlled(w, end.Holder)
	consequence := "and nothing runs the write again, so the change is lost"
	switch {
	case !shown:
		consequence = "so the change is made only if another event runs the write again"
	case w.Entry.Controller():
		consequence = "and nothing requeues the key, so the change is lost"
	}
	fault := aboutLoss(w, end, rules.DefaultIf(shown), "Conflict from %s is singled out and dropped, %s", w.Name(), consequence)
	return fault.Note(end.Test, "the test").Note(healing.At, healing.Reason)
}
