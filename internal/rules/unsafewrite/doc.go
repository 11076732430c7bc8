// Package unsafewrite holds the rules for a write that has no fallback.
package unsafewrite

import (
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// Rules are in the order of the reference.
var Rules = []rules.Rule{
	{ID: finding.CreateNoFallback, Write: createNoFallback},
	{ID: finding.UpdateNoRetry, Write: updateNoRetry},
	{ID: finding.ReplayedUpdate, Write: replayedUpdate},
	{ID: finding.MissingVersion, Write: missingVersion},
	{ID: finding.UnlockedPatch, Write: unlockedPatch},
}

func fault(tier finding.Tier, at, decided graph.Value, format string, args ...any) *rules.Fault {
	return &rules.Fault{Tier: tier, Message: fmt.Sprintf(format, args...), At: at, Decided: decided}
}

// ending describes how an error that is final or lost ends, and starts its fault.
// It returns nil if something runs the work again, or if the end cannot be seen.
func ending(w *errflow.Write, o *errflow.Outcome) (f *rules.Fault, how string) {
	paths := o.With(o.Rest)
	if len(paths) == 0 || o.Rest != finding.Final && o.Rest != finding.Lost {
		return nil, ""
	}
	end := paths[0].End
	f = &rules.Fault{At: rules.Within(w, end.Holder), Decided: end.Holder, Group: w.Anchor().Span()}
	f.Evidence.Sink = end.Holder.Span()
	switch {
	case end.Stop == walk.Exited && o.Rest == finding.Final:
		f.Evidence.Sink = end.At.Span()
		return f.Note(end.At, "the process ends here"), "ends the process"
	case o.Rest == finding.Final:
		f.Decided = rules.Top(w)
		return f.Note(end.Holder, "the error ends here"), "fails " + w.Entry.Describe()
	case w.Entry.Unseen() || w.Healing().Verdict > control.Unhealed || repeatedElsewhere(w, end.Holder):
		return nil, ""
	}
	f.At, f.Decided = end.Holder, rules.Top(w)
	return f, "is dropped in " + w.Entry.Describe()
}

// repeatedElsewhere reports whether a timer runs the function that loses the error too.
func repeatedElsewhere(w *errflow.Write, holder graph.Value) bool {
	// The peers lack the chains that start in an import's goroutines, or differ only far from the write.
	if w.Analysis.Prog.Timed(holder.Frame.Fn) {
		return true
	}
	return rules.AnyPeer(w, holder, func(peer *errflow.Write) bool {
		return slices.ContainsFunc(peer.On(kube.Forbidden).With(finding.Requeued), func(p errflow.Path) bool { return p.Stop == walk.Again || peer.Entry.Periodic })
	})
}
