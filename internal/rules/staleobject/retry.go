package staleobject

import (
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func staleRetry(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() || !w.Sent().Version.Valid() || w.Sent().SharesContent() {
		return nil
	}
	o := w.On(kube.Conflict)
	rounds := slices.DeleteFunc(o.Resends(), func(e walk.End) bool { return e.Repeater != o.Retry })
	if len(rounds) == 0 || o.Exhausted {
		return nil
	}
	r, reads := o.Retry, w.Sent().VersionReads()
	var f *rules.Fault
	switch inside := slices.DeleteFunc(slices.Clone(reads), func(read graph.Value) bool { return !r.Holds(read) || read.Request().Verb.Writes() }); {
	case !slices.ContainsFunc(rounds, func(e walk.End) bool { return !e.Has(walk.Stale) }):
		f = about(w, finding.Default, fmt.Sprintf("after a Conflict, %s sends %s again with the same resourceVersion, so every attempt fails",
			r.Name(), w.Name()), w.Outermost(r))
		for _, read := range reads {
			if !r.Holds(read) {
				f.Note(read, "read once, before the retry")
				break
			}
		}
	case len(inside) > 0 && !slices.ContainsFunc(inside, func(read graph.Value) bool { return read.Request().Client != kube.Lister }):
		f = about(w, finding.Strict, fmt.Sprintf("after a Conflict from %s, %s reads again only from a cache, which may still hold the old version when the attempts run out",
			w.Name(), r.Name()), w.Outermost(r)).Note(inside[0], "the cached read")
	default:
		return nil
	}
	f.Evidence.Retry = r.Span()
	return f.NoteSpan(r.Span(), "the retry")
}
