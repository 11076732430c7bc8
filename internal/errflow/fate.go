package errflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func (w *Write) judge(trace *walk.Trace, class kube.Class) *Outcome {
	o := &Outcome{Trace: trace, Class: class}
	if !w.Verb.Writes() {
		return o
	}
	ends := slices.DeleteFunc(slices.Clone(o.Ends), func(e walk.End) bool { return e.Has(walk.Cancelled) && !e.Error.Present })
	if len(ends) == 0 {
		ends = o.Ends
	}
	for _, end := range ends {
		switch r := end.Repeater; {
		case end.Stop != walk.Again:
			if end.GaveUp == nil || !w.periodic(end.GaveUp) {
				o.Paths = append(o.Paths, w.fateOf(end, o.Class))
			}
		case r.Items:
			if r.Consumes() {
				o.Paths = append(o.Paths, Path{End: end, Fate: finding.Unknown})
			}
		case w.periodic(r):
			o.Paths = append(o.Paths, Path{End: end, Fate: finding.Requeued})
		default:
			o.Rounds = append(o.Rounds, end)
			if o.Retry == nil || slices.Index(w.Repeaters, r) < slices.Index(w.Repeaters, o.Retry) {
				o.Retry = r
			}
		}
	}
	o.Rest = o.settle()
	if o.Rest == finding.Lost && w.triesNextItem(o) {
		o.Rest = finding.Handled
	}
	if o.Rest == finding.Lost && class != kube.Forbidden && w.Entry.Top.Fn.Test && w.On(kube.Forbidden).Any(walk.Asserted) {
		o.Rest = finding.Handled // the test expects this very error
	}
	if o.Fate = o.Rest; o.Retry != nil {
		o.Fate = finding.Retried
		if len(o.Resends()) == 0 {
			o.Fate = finding.Handled
		}
	}
	return o
}

// triesNextItem reports whether a loop over candidates goes on only after a failure.
func (w *Write) triesNextItem(o *Outcome) bool {
	return slices.ContainsFunc(w.Repeaters, func(r *graph.Repeater) bool {
		return r.Items && o.Circled[r] && !r.Deaf() && !w.Succeeds(r.At.Frame).Circled[r]
	})
}

// gravity orders the fates: where paths differ, the first is the error's fate, so
// that a fault is claimed only if no path deals with the error.
var gravity = []finding.Fate{finding.Handled, finding.Requeued, finding.Unknown, finding.Final, finding.Escapes, finding.Lost}

func (o *Outcome) settle() finding.Fate {
	if o.Exhausted {
		return finding.Unknown
	}
	for _, fate := range gravity {
		if len(o.With(fate)) > 0 {
			return fate
		}
	}
	for _, fate := range gravity {
		if slices.ContainsFunc(o.Paths, func(p Path) bool { return p.Fate == fate }) {
			return fate
		}
	}
	return finding.Unknown
}

func (w *Write) fateOf(end walk.End, class kube.Class) Path {
	p, delivered := Path{End: end}, end.Error.Present
	reconciler := w.Entry.Kind == control.Reconciler && end.Stop == walk.Left
	switch {
	case end.Has(walk.Rewrote | walk.Reread | walk.Asserted):
		p.Fate = finding.Handled
	case end.Has(walk.Unsure) && (end.Stop == walk.Exited || end.Error.Terminal.Valid()):
		p.Fate = finding.Unknown
	case end.Stop == walk.Exited && delivered, end.Error.Terminal.Valid() && !end.Has(walk.Requeued):
		p.Fate = finding.Final
	case end.Has(walk.Reacted), reconciler && delivered:
		p.Fate = finding.Requeued
	case !delivered && (end.Has(walk.Signalled) || end.Signals && w.Entry.Unseen() || class == kube.AlreadyExists && end.Has(walk.SingledOut)):
		p.Fate = finding.Handled
	case end.Has(walk.Requeued), reconciler && (end.Failed || end.Result != walk.NoRequeue):
		p.Fate, p.Anyway = finding.Requeued, true
	case end.Has(walk.Answered), delivered && w.Entry.AnswersErrors():
		p.Fate = finding.Final
	case delivered && (w.Entry.Unseen() || w.Entry.Kind == control.HTTP):
		p.Fate = finding.Escapes
	case end.Has(walk.Unsure | walk.Kept), delivered && w.Entry.Kind != control.Goroutine:
		p.Fate = finding.Unknown
	case w.Entry.Periodic:
		p.Fate = finding.Requeued
	default:
		p.Fate, p.Anyway = finding.Lost, end.Failed && !delivered || end.Has(walk.Blurred) || end.Stop == walk.Exited && w.Entry.Controller()
	}
	return p
}
