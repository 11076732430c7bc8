package unsafewrite

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func replayedUpdate(w *errflow.Write) *rules.Fault {
	if w.Verb != kube.Update || !w.Locked() {
		return nil
	}
	conflict := w.On(kube.Conflict)
	if conflict.Retry != nil || conflict.Fate == finding.Handled || conflict.Any(walk.Unsure) {
		return nil
	}
	fails := slices.ContainsFunc(conflict.Paths, func(p errflow.Path) bool { return p.Error.Present })
	if w.MayRetry() && fails && conflict.Fate != finding.Requeued {
		rounds := w.On(kube.Timeout).Resends()
		if len(rounds) > 0 && !slices.ContainsFunc(rounds, func(e walk.End) bool { return !e.Has(walk.Stale) }) {
			r := rounds[0].Repeater
			f := fault(finding.Default, rules.Within(w, w.Outermost(r)), w.Outermost(r),
				"%s sends the same %s again after a timeout; if the first was stored, the second conflicts with it and a success is reported as a failure",
				r.Name(), w.Name())
			f.Evidence.Retry = r.Span()
			return f.NoteSpan(r.Span(), "the retry")
		}
	}
	if w.KeptBetweenCalls() && !conflict.Any(walk.Read) && !w.Looks(nil).Valid() || w.KeptAcrossTicks(conflict) {
		return fault(finding.Strict, w.Anchor(), w.Anchor(),
			"%s sends an object that is kept between calls and never read again, so after one Conflict every later write conflicts too", w.Name())
	}
	return nil
}
