package ignoreconflict

import (
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func terminal(w *errflow.Write) *rules.Fault {
	if !w.Entry.Controller() && w.Entry.Kind != control.Open {
		return nil
	}
	classes := w.Classes()
	for _, class := range classes {
		o := w.On(class)
		for _, p := range o.With(finding.Final) {
			at := p.Error.Terminal
			if at.Valid() && (!p.Has(walk.SingledOut) || class == kube.Conflict) && !alreadyTerminal(w, at) {
				fault := aboutEnd(w, at, finding.Default, "%s from %s becomes a TerminalError, so the key is not requeued and the change is never made", class, w.Name())
				return fault.Note(at, "marked terminal here")
			}
		}
	}
	if w.Verb == kube.Create {
		classes = append(classes, kube.Conflict) // on a quota
	}
	for _, class := range classes {
		o := w.On(class)
		for _, p := range o.Paths {
			permanent := p.Verdict.Op() != ir.Store
			if p.Verdict.Valid() && w.Entry.Controller() && (permanent && p.Fate == finding.Lost || !permanent && !p.Has(walk.SingledOut)) {
				fault := aboutEnd(w, p.Verdict, finding.Strict, "%s from %s is recorded as a permanent failure, although another attempt would get past it", class, w.Name())
				return fault.Note(p.Verdict, "recorded here")
			}
		}
	}
	return nil
}

func aboutEnd(w *errflow.Write, at graph.Value, tier finding.Tier, format string, args ...any) *rules.Fault {
	site := rules.Joint(w, at)
	fault := &rules.Fault{Tier: tier, Message: fmt.Sprintf(format, args...), At: site, Decided: site}
	fault.Evidence.Sink = at.Span()
	return fault
}

// alreadyTerminal reports whether the write only records a failure that ends the work anyway.
func alreadyTerminal(w *errflow.Write, at graph.Value) bool {
	success := w.Succeeds(w.Entry.Top)
	ends := len(success.Ends) > 0 && !slices.ContainsFunc(success.Ends, func(e walk.End) bool { return !e.Failed })
	if ends && len(success.Terminals) > 0 {
		return true
	}
	for site := range w.At.Chain() {
		if site.Frame.Depth < rules.Joint(w, at).Frame.Depth {
			break
		}
		for _, guard := range site.Guards() {
			if _, failed := objflow.Tested(guard); failed && guard.Cond.Op() == ir.Binary && len(success.Terminals) > 0 {
				return true
			}
		}
	}
	return false
}
