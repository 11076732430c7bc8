package errflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// ReadsInChain reports whether the written object was read by the same piece of work.
func (w *Write) ReadsInChain() bool {
	return slices.ContainsFunc(w.Sent().VersionReads(), func(read graph.Value) bool {
		site, _ := graph.Meet(read, w.At)
		return site.Valid()
	})
}

// KeptBetweenCalls reports whether the object lives in a field that outlives the entry point.
func (w *Write) KeptBetweenCalls() bool {
	return w.Sent().Kept && !w.ReadsInChain() && (w.Sent().Born(objflow.Answer) || w.Sent().Object.Only().Op() == ir.FieldAddr) && !w.Entry.Controller()
}

// Unchanged reports whether the object is written just as it was read, as a storage migration does.
func (w *Write) Unchanged() bool {
	sent := w.Sent()
	if w.Verb != kube.Update || sent.Open || sent.Kept || sent.Born(objflow.Argument) || sent.Born(objflow.Unknown) {
		return false
	}
	return !slices.ContainsFunc(sent.Before(w.At), func(e objflow.Event) bool { return e.Changes() || e.Kind == objflow.Touched }) &&
		len(sent.Reads(w.At)) > 0
}

// Follows reports whether a request can run after an instruction.
// Unlike graph.Precedes, it knows which results a helper returns on the way.
func (a *Analysis) Follows(at, request graph.Value) bool {
	site, _ := graph.Meet(at, request)
	return site.Valid() && a.machine.Walk(walk.Scenario{Request: at, Top: site.Frame}).Leads(request)
}
