package errflow

import (
	"slices"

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
