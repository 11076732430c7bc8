package errflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// Outcome is what one class of error leads to.
type Outcome struct {
	*walk.Trace
	Class kube.Class
	Fate  finding.Fate
	// Retry is the innermost retry that goes round, and Rounds the paths on which one does.
	Retry  *graph.Repeater
	Rounds []walk.End
	// Rest is the fate once the retries have given up. Without a retry it equals Fate.
	Rest finding.Fate
	// Paths holds the other paths, with the fate of each.
	Paths []Path
}

// Path is the end of a path with the fate of the error on it.
type Path struct {
	walk.End
	Fate finding.Fate
	// Anyway is set when the work fails or comes again, but not because of this error.
	Anyway bool
}

// With returns the paths on which the error has the given fate.
func (o *Outcome) With(fate finding.Fate) []Path {
	return slices.DeleteFunc(slices.Clone(o.Paths), func(p Path) bool { return p.Fate != fate || p.Anyway })
}

// Any reports whether some path, or some round of a retry, has one of the marks.
func (o *Outcome) Any(marks walk.Mark) bool {
	return slices.ContainsFunc(o.Ends, func(e walk.End) bool { return e.Has(marks) })
}

// Resends returns the rounds that send the request again.
func (o *Outcome) Resends() []walk.End {
	return slices.DeleteFunc(slices.Clone(o.Rounds), func(e walk.End) bool { return !e.Resent })
}

// On returns what follows if the request fails with class.
func (w *Write) On(class kube.Class) *Outcome {
	if w.outcomes[class] != nil {
		return w.outcomes[class]
	}
	for _, known := range w.outcomes {
		if known != nil && known.Alike(known.Class, class) {
			w.outcomes[class] = w.judge(known.Trace, class)
			return w.outcomes[class]
		}
	}
	w.outcomes[class] = w.Supposing(class, graph.Value{})
	return w.outcomes[class]
}

func (w *Write) scenario(class kube.Class, top *graph.Frame) walk.Scenario {
	return walk.Scenario{Request: w.At, Class: class, Repeaters: w.Repeaters, Top: top}
}

// Supposing is On with one test answered true.
func (w *Write) Supposing(class kube.Class, test graph.Value) *Outcome {
	scenario := w.scenario(class, w.Entry.Top)
	scenario.Force, scenario.Success, scenario.Periodic = test, w.Succeeds, w.periodic
	switch {
	case w.Verb.Writes() && w.MayRetry():
		scenario.Object, scenario.Taken = w.Sent().Version, w.Sent().Taken
	case w.Verb.Writes():
	default:
		// A failed read matters only near it.
		for scenario.Top = w.At.Frame; scenario.Top != w.Entry.Top && w.At.Frame.Depth-scenario.Top.Depth < readReach; {
			scenario.Top = scenario.Top.Parent
		}
		scenario.Success, scenario.Periodic, scenario.UsesOnly = nil, func(*graph.Repeater) bool { return true }, true
		if w.Client == kube.Runtime && w.readsIntoBlank() {
			scenario.Object = w.At.Operand(int(w.Object))
		}
	}
	return w.judge(w.Analysis.machine.Walk(scenario), class)
}

const readReach = 2

// Succeeds returns what follows a success, at least until top returns.
func (w *Write) Succeeds(top *graph.Frame) *walk.Trace {
	if top.Depth < w.Entry.Top.Depth {
		top = w.Entry.Top
	}
	if w.success == nil || top.Depth < w.successTop.Depth {
		w.success, w.successTop = w.Analysis.machine.Walk(w.scenario(kube.Success, top)), top
	}
	return w.success
}

// LeadsTo reports whether a request can run after this one has succeeded.
func (w *Write) LeadsTo(request graph.Value) bool {
	site, _ := graph.Meet(w.At, request)
	return site.Valid() && w.Succeeds(site.Frame).Leads(request)
}

// Rewrites returns the Updates that, after a success and before top returns, send the version that it made obsolete.
func (w *Write) Rewrites(top *graph.Frame) []walk.Rewrite {
	scenario := w.scenario(kube.Success, top)
	if scenario.Object = w.Sent().Version; !scenario.Object.Valid() && w.Verb == kube.Patch {
		scenario.Object = patched(w.At)
	}
	if !scenario.Object.Valid() {
		return nil
	}
	return w.Analysis.machine.Walk(scenario).Rewrites
}

// MayRetry reports whether something encloses the write that does not go round after a success.
func (w *Write) MayRetry() bool {
	return slices.ContainsFunc(w.Repeaters, func(r *graph.Repeater) bool { return !r.Items && !w.periodic(r) })
}

// patched returns the object whose name a typed Patch is given.
func patched(request graph.Value) graph.Value {
	if object, path := objflow.Place(objflow.Key(request).Only()); path.Top() == "Name" {
		return object
	}
	return graph.Value{}
}

// readsIntoBlank reports whether an in-place Get is given an object that holds nothing yet.
func (w *Write) readsIntoBlank() bool {
	sources := w.Analysis.Objects.Sources(w.At.Operand(int(w.Object)), w.At)
	return sources.Built() && !slices.ContainsFunc(sources.Before(w.At), func(e objflow.Event) bool {
		return graph.Precedes(e.At, w.At) && (e.Kind != objflow.Edited || e.Sets("Name") || e.Sets("Object"))
	})
}

// periodic reports whether r goes round after a success too, which no retry does.
func (w *Write) periodic(r *graph.Repeater) bool {
	if r.Style() == kube.Timer || r.Deaf() {
		return true
	}
	return slices.ContainsFunc(w.Succeeds(r.At.Frame).Ends, func(e walk.End) bool { return e.Stop == walk.Again && e.Repeater == r })
}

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
