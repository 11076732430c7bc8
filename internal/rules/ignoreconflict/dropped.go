package ignoreconflict

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func dropped(w *errflow.Write) *rules.Fault {
	if !w.Locked() {
		return nil
	}
	if fault := mistake(w); fault != nil {
		return fault
	}
	o := w.On(kube.Conflict)
	lost := o.With(finding.Lost)
	if o.Rest != finding.Lost || len(lost) == 0 || o.Any(walk.Deleted) || w.Unchanged() {
		return anyLoss(w, o)
	}
	end, healing := lost[0].End, w.Healing()
	how := "discarded"
	if end.Has(walk.Logged) {
		how = "only logged"
	}
	if !w.Entry.Controller() || o.Retry != nil || end.Verdict.Valid() || healing.Verdict != control.Unhealed {
		return aboutLoss(w, end, finding.Strict, "the error of %s is %s, so a Conflict loses the change", w.Name(), how).Note(healing.At, healing.Reason)
	}
	fault := aboutLoss(w, end, finding.Default, "the error of %s is %s and %s reports success, so after a Conflict nothing brings the key back and the change is lost",
		w.Name(), how, w.Entry.Describe())
	fault.Decided = rules.Top(w)
	return fault.Note(healing.At, healing.Reason)
}

// anyLoss reports an error that is dropped on a path that fails or comes again for another reason.
func anyLoss(w *errflow.Write, o *errflow.Outcome) *rules.Fault {
	if len(o.Paths) == 0 || o.Retry != nil || slices.ContainsFunc(o.Paths, func(p errflow.Path) bool {
		return !p.Anyway || p.Error.Present || p.Has(walk.SingledOut|walk.Kept|walk.Unsure)
	}) {
		return nil
	}
	if end := o.Paths[0].End; end.Holder.Instr().Flags&ir.Blank != 0 || !end.Has(walk.Examined) {
		return aboutLoss(w, end, finding.Strict, "the error of %s is discarded, so a Conflict loses the change", w.Name())
	}
	return nil
}

// mistake reports an error that the code plainly did not mean to lose.
func mistake(w *errflow.Write) *rules.Fault {
	o := w.On(kube.Forbidden)
	if call := w.Overwritten(); call.Valid() && o.Retry == nil {
		return aboutLoss(w, walk.End{Marks: walk.Marks{Holder: call}}, finding.Default,
			"the error of %s is overwritten by the next round of the loop, so a failed write passes for a success", w.Name())
	}
	if o.Fate != finding.Lost || o.Any(walk.Deleted) {
		return nil
	}
	lost := slices.DeleteFunc(o.With(finding.Lost), func(p errflow.Path) bool { return p.Has(walk.FailsAnyway) })
	all := func(match func(p errflow.Path) bool) bool {
		return len(lost) > 0 && !slices.ContainsFunc(lost, func(p errflow.Path) bool { return !match(p) })
	}
	silent := all(func(p errflow.Path) bool { return !p.Has(walk.Logged | walk.Reported) })
	var how string
	switch {
	case len(lost) == 0 || lost[0].Holder.Instr().Flags&ir.Blank != 0:
		return nil
	case all(func(p errflow.Path) bool { return p.Has(walk.StoodIn) }):
		how = "is replaced by another error, which may be nil"
	case !silent:
		return nil
	case all(func(p errflow.Path) bool { return p.Has(walk.OtherThanConflict) }):
		how = "is looked at only if it is a Conflict"
	case all(func(p errflow.Path) bool { return p.Has(walk.Assigned) && p.Holder.Frame.Deferred() }):
		how = "is assigned in a deferred function to a variable that is not a named result"
	case !slices.ContainsFunc(o.Paths, func(p errflow.Path) bool { return p.Has(walk.Examined) }):
		how = "is never read"
	default:
		return nil
	}
	shown := !w.Entry.Top.Hosted(kube.Pop)
	return aboutLoss(w, lost[0].End, rules.DefaultIf(shown), "the error of %s %s, so a failed write passes for a success", w.Name(), how)
}
