package retryall

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func hidesCause(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() {
		return nil
	}
	for _, class := range w.Classes() {
		o := w.On(class)
		if o.Retry == nil || slices.ContainsFunc(o.Rounds, func(e walk.End) bool { return e.Has(walk.Logged | walk.Kept) }) {
			continue
		}
		hidden, shown := false, false
		for _, p := range o.Paths {
			if p.GaveUp == o.Retry && (p.Error.Present || p.Has(walk.Examined)) {
				hidden, shown = hidden || p.Has(walk.Causeless), shown || !p.Has(walk.Causeless)
			}
		}
		if hidden && !shown {
			return aboutRetry(w, o.Retry, finding.Strict,
				"when %s runs out of attempts, its caller learns only that it gave up, and not that %s kept failing with %s", o.Retry.Name(), w.Name(), class)
		}
	}
	return nil
}
