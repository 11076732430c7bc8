package unsafewrite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func createNoFallback(w *errflow.Write) *rules.Fault {
	if w.Verb == kube.CreateOrPatch {
		return racingCreate(w, w.On(kube.AlreadyExists))
	}
	if w.Verb != kube.Create || w.Sent().Naming() == objflow.Unique {
		return nil
	}
	o := w.On(kube.AlreadyExists)
	if o.Fate == finding.Handled || o.Any(walk.SingledOut|walk.Unsure) || o.Exhausted {
		return nil
	}
	if f := cmp.Or(resentCreate(w), racingCreate(w, o), unconditionalCreate(w, o)); f != nil {
		return f
	}
	if o.Fate == finding.Unknown {
		return nil
	}
	return fault(finding.Strict, w.Anchor(), w.Anchor(), "nothing handles AlreadyExists from %s, so it fails if the object is there already", w.Name())
}

// resentCreate reports a Create that a retry sends again although the first may have been stored.
func resentCreate(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() || w.Sent().Naming() != objflow.Fixed && !w.Sent().Born(objflow.Argument) {
		return nil
	}
	for _, round := range w.On(kube.Timeout).Resends() {
		r := round.Repeater
		if round.Has(walk.Read|walk.Reread|walk.Deleted|walk.Unsure) || w.Looks(r).Valid() {
			continue
		}
		f := fault(finding.Default, w.Anchor(), w.Outermost(r),
			"%s sends %s again after a timeout, when the first may have been stored, and nothing handles the AlreadyExists that follows", r.Name(), w.Name())
		f.At, f.Evidence.Retry = rules.Within(w, f.Decided), r.Span()
		return f.NoteSpan(r.Span(), "the retry")
	}
	return nil
}

// racingCreate reports a check for absence and a Create, between which another process can get in.
func racingCreate(w *errflow.Write, o *errflow.Outcome) *rules.Fault {
	if len(o.With(o.Rest)) == 0 || o.Rest != finding.Final && o.Rest != finding.Lost || o.Retry != nil && w.Looks(o.Retry).Valid() || w.Entry.Periodic {
		return nil
	}
	get := w.At // CreateOrPatch makes the check itself
	if w.Verb == kube.Create {
		get = w.Absence()
	} else if o.Retry != nil || w.Entry.Controller() {
		return nil
	}
	if !get.Valid() || o.Rest == finding.Lost && get != w.At && !w.Analysis.At(get).UsesFound(w.Kind) {
		return nil
	}
	if get != w.At && w.Analysis.At(get).RefusesFound(w.At) {
		return nil
	}
	if w.Entry.Controller() && o.Rest == finding.Lost && (w.Healing().Verdict != control.Unhealed || o.With(finding.Lost)[0].Verdict.Valid()) {
		return nil
	}
	f, how := ending(w, o)
	if f == nil {
		return nil
	}
	f.Decided = rules.Outer(f.Decided, rules.Joint(w, get))
	f.Message = fmt.Sprintf("%s follows a NotFound check, so when another process creates the object in between, AlreadyExists %s", w.Name(), how)
	f.Evidence.Reads = []finding.Span{get.Span()}
	return f.Note(get, "the check")
}

// unconditionalCreate reports a Create that fails on every pass of a controller but the first.
func unconditionalCreate(w *errflow.Write, o *errflow.Outcome) *rules.Fault {
	if !w.Entry.Controller() || w.Sent().Naming() != objflow.Fixed || o.Fate != finding.Requeued && o.Fate != finding.Final ||
		!slices.ContainsFunc(o.Paths, func(p errflow.Path) bool { return p.Error.Present || p.Has(walk.Reacted) }) || w.Guarded() {
		return nil
	}
	return fault(finding.Default, w.Anchor(), rules.Top(w),
		"%s runs %s on every pass without looking for the object, so from the second pass on it fails with AlreadyExists", w.Entry.Describe(), w.Name())
}
