// Package retryall holds the rules for a retry that is wrong.
package retryall

import (
	"fmt"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/rules"
)

// Rules are in their order of precedence.
var Rules = []rules.Rule{
	{ID: finding.RetryAnyError, Write: anyError},
	{ID: finding.RetryResultIgnored, Write: resultIgnored},
	{ID: finding.RetryHidesCause, Write: hidesCause},
	{ID: finding.EffectInRetry, Write: effectInRetry},
	{ID: finding.HandwrittenRetry, Write: handwritten},
}

// aboutRetry starts a fault that concerns a retry rather than one write in it.
func aboutRetry(w *errflow.Write, r *graph.Repeater, tier finding.Tier, format string, args ...any) *rules.Fault {
	outermost := w.Outermost(r)
	fault := &rules.Fault{Tier: tier, Message: fmt.Sprintf(format, args...), At: attemptSite(w, r), Decided: outermost, Group: r.Span()}
	if outermost != r.At {
		fault.Group = outermost.Span()
	}
	fault.Evidence.Retry = r.Span()
	return fault.NoteSpan(r.Span(), "the retry")
}

// attemptSite returns the call on the way to the write in the code that the user gave the retry.
func attemptSite(w *errflow.Write, r *graph.Repeater) graph.Value {
	outermost, site := w.Outermost(r), r.At
	for at := range w.At.Chain() {
		if at.Frame.Closure.Frame == outermost.Frame && at.Frame.Depth > r.At.Frame.Depth || at.Frame == r.Attempt && site == r.At {
			site = at
		}
	}
	return site
}
