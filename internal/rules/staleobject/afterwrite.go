package staleobject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
)

func staleAfterWrite(w *errflow.Write) *rules.Fault {
	if w.Client == kube.Runtime || w.Verb != kube.Update && w.Verb != kube.Patch || !followedByUpdate(w) {
		return nil
	}
	for _, rewrite := range w.On(kube.Success).Rewrites {
		second := w.Analysis.At(rewrite.At)
		if second.At.Site() == w.At.Site() && second.At.Frame == w.At.Frame || !kube.SameKind(w.Kind, second.Kind) || !second.Locked() ||
			second.On(kube.Conflict).Retry != nil || second.On(kube.Conflict).Fate == finding.Handled {
			continue
		}
		f := &rules.Fault{
			Tier: rules.DefaultIf(!second.Sent().Kept && !w.Sent().Kept), At: rewrite.Holder, Decided: rules.Outer(rewrite.Holder, rules.Joint(w, second.At)),
			Also:    []graph.Value{second.At},
			Message: fmt.Sprintf("the result of %s is dropped, so %s then sends the old resourceVersion and always conflicts with it", w.Name(), second.Name()),
		}
		f.Evidence.Earlier, f.Evidence.Sink = w.At.Span(), second.At.Span()
		_, next := graph.Meet(w.At, second.At)
		return f.Note(cmp.Or(second.Anchor(), next), "the write that conflicts")
	}
	return cachedAfterWrite(w)
}

// followedByUpdate spares the walk where no later Update of that kind exists.
func followedByUpdate(w *errflow.Write) bool {
	return slices.ContainsFunc(w.Siblings(), func(other *errflow.Write) bool {
		return other != w && other.Verb == kube.Update && kube.SameKind(other.Kind, w.Kind) && graph.Precedes(w.At, other.At)
	})
}

// cachedAfterWrite reports an object that is fetched from a cache straight after it was written, and written again.
func cachedAfterWrite(w *errflow.Write) *rules.Fault {
	for _, second := range w.Siblings() {
		if second.Verb != kube.Update || second.Kind != w.Kind || second.At.Frame != w.At.Frame || !graph.Precedes(w.At, second.At) {
			continue
		}
		reads := second.Sent().Reads(second.At)
		if len(reads) == 1 && reads[0].Request().Client == kube.Lister && graph.Precedes(w.At, reads[0]) &&
			objflow.SameObject(w.Sent().Sources, w.At, reads[0]) && w.On(kube.Success).Leads(second.At) && second.On(kube.Conflict).Retry == nil {
			f := about(w, finding.Strict, fmt.Sprintf("the result of %s is dropped and the object is read from a cache, which rarely has it yet, so %s conflicts",
				w.Name(), second.Name()))
			f.Also, f.Evidence.Earlier, f.Evidence.Sink = []graph.Value{second.At}, w.At.Span(), second.At.Span()
			return f.Note(reads[0], "the cached read")
		}
	}
	return nil
}
