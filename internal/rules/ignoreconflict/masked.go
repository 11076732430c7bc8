package ignoreconflict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func masked(w *errflow.Write) *rules.Fault {
	for _, class := range w.Classes() {
		if fault := hiddenFromTest(w, w.On(class)); fault != nil {
			return fault
		}
	}
	if !w.Locked() || !w.MayRetry() || w.On(kube.Conflict).Retry != nil {
		return nil
	}
	return cmp.Or(replacedInRetry(w), endsPoll(w))
}

func hiddenFromTest(w *errflow.Write, o *errflow.Outcome) *rules.Fault {
	i := slices.IndexFunc(o.Tests, func(t walk.Test) bool { return t.Masked && !t.Late })
	if i < 0 || o.Retry != nil || o.Fate == finding.Handled || o.Any(walk.SingledOut) {
		return nil
	}
	test := o.Tests[i]
	if o.Class == kube.Conflict && w.Verb == kube.CreateOrUpdate && w.Under(kube.OnConflict) == nil && test.At.Model().Host != nil {
		return nil
	}
	reachedByOthers := slices.ContainsFunc(w.Siblings(), func(other *errflow.Write) bool {
		return other != w && other.At.In(test.Top.Frame).Valid() && slices.Contains(other.Classes(), o.Class) &&
			slices.ContainsFunc(other.On(o.Class).Tests, func(t walk.Test) bool { return !t.Masked && t.At == test.At })
	})
	matters := behaviour(o) != behaviour(w.Supposing(o.Class, test.At))
	shown := matters && (!reachedByOthers || o.Fate != finding.Requeued && o.Class == kube.Conflict)
	tester := "the test for it"
	if test.At.Model().Host != nil {
		tester = test.At.Callee().Name
	}
	fault := &rules.Fault{
		Tier: rules.DefaultIf(shown), At: test.Top, Decided: test.Top,
		Message: fmt.Sprintf("%s from %s loses its type on the way, so %s never sees it", o.Class, w.Name(), tester),
	}
	if site := w.At.In(attemptOf(w, test.Top)); site.Valid() {
		fault.At = site
	}
	fault.Evidence.Test, fault.Evidence.Mask = test.At.Span(), test.Mask.Span()
	if test.At.Model().Host != nil {
		fault.Evidence.Retry = test.At.Span()
	}
	return fault.Note(test.Mask, "the error loses its type here").Note(test.At, "the test")
}

// attemptOf returns the frame that a retry at call runs on the way to the write, or else call's own.
func attemptOf(w *errflow.Write, call graph.Value) *graph.Frame {
	for _, r := range w.Repeaters {
		if r.At == call && r.Attempt != nil {
			return r.Attempt
		}
	}
	return call.Frame
}

// behaviour sums up what an outcome does, apart from logging.
func behaviour(o *errflow.Outcome) string {
	const deeds = walk.Requeued | walk.Reread | walk.Rewrote | walk.Reported | walk.Deleted
	ways := map[string]bool{}
	for _, end := range o.Ends {
		ways[fmt.Sprint(end.Stop, end.Error.Present, end.Error.Terminal.Valid(), end.Result, end.Flags&deeds, end.Verdict.Valid())] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(ways)), ";")
}

// replacedInRetry reports an attempt that returns some other error in place of the write's.
func replacedInRetry(w *errflow.Write) *rules.Fault {
	r, o := w.Under(kube.OnConflict), w.On(kube.Conflict)
	if r == nil || len(o.Ends) == 0 || o.Any(walk.SingledOut|walk.Rewrote|walk.Unsure|walk.Kept) ||
		slices.ContainsFunc(o.Ends, func(e walk.End) bool { return !e.Has(walk.StoodIn) || !r.Holds(e.Holder) }) {
		return nil
	}
	fault := &rules.Fault{
		At: o.Ends[0].Holder, Decided: r.At,
		Message: fmt.Sprintf("the error of %s is replaced by another before RetryOnConflict sees it, so a Conflict is never retried and can pass for a success", w.Name()),
	}
	fault.Evidence.Retry, fault.Evidence.Test, fault.Evidence.Sink = r.Span(), r.Span(), o.Ends[0].Holder.Span()
	return fault.Note(r.At, "the retry")
}

// endsPoll reports a poll that is there to retry, but whose condition never asks for another round.
func endsPoll(w *errflow.Write) *rules.Fault {
	r, o := w.Under(kube.Poll), w.On(kube.Conflict)
	if r == nil || o.Any(walk.SingledOut|walk.Unsure) || errflow.MayPollAgain(r.Attempt) ||
		!slices.ContainsFunc(o.Ends, func(e walk.End) bool { return !r.Holds(e.Holder) }) {
		return nil
	}
	fault := &rules.Fault{
		At: w.At.In(r.Attempt), Decided: w.Outermost(r),
		Message: fmt.Sprintf("the condition returns the Conflict from %s as an error, which ends %s at once, so it never retries", w.Name(), r.Name()),
	}
	fault.Evidence.Retry = r.Span()
	return fault.Note(r.At, "the retry")
}
