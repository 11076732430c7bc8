package staleobject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
)

func staleAfterWrite(w *errflow.Write) *rules.Fault {
	if w.Client == kube.Runtime || w.Verb != kube.Update && w.Verb != kube.Patch {
		return nil
	}
	if f := sameObjectEachRound(w); f != nil {
		return f
	}
	reach := lastUpdate(w)
	if !reach.Valid() {
		return nil
	}
	var strict *rules.Fault
	for _, rewrite := range w.Rewrites(reach.Frame) {
		second := w.Analysis.At(rewrite.At)
		if second.At.Site() == w.At.Site() && second.At.Frame == w.At.Frame || !kube.SameKind(w.Kind, second.Kind) || !second.Locked() ||
			second.On(kube.Conflict).Retry != nil || second.On(kube.Conflict).Fate == finding.Handled {
			continue
		}
		f := &rules.Fault{
			Tier: rules.DefaultIf(!second.Sent().Kept && !w.Sent().Kept && costs(w, second)), At: rewrite.Holder, Decided: rules.Outer(rewrite.Holder, rules.Joint(w, second.At)),
			Also:    []graph.Value{second.At},
			Message: fmt.Sprintf("the result of %s is dropped, so %s then sends the old resourceVersion and always conflicts with it", w.Name(), second.Name()),
		}
		f.Evidence.Earlier, f.Evidence.Sink = w.At.Span(), second.At.Span()
		if f.Note(second.Anchor(), "the write that conflicts"); f.Tier == finding.Default {
			return f
		}
		strict = cmp.Or(strict, f)
	}
	return cmp.Or(strict, cachedAfterWrite(w))
}

// sameObjectEachRound reports a loop that writes one object again and again without keeping the result.
func sameObjectEachRound(w *errflow.Write) *rules.Fault {
	if w.Verb != kube.Update || len(w.Repeaters) == 0 || !w.Locked() || w.MayRetry() || w.On(kube.Conflict).Fate == finding.Handled {
		return nil
	}
	r := w.Repeaters[0]
	if r.Loop == nil || !w.Sent().Unrenewed(r) || !w.Succeeds(r.At.Frame).Circled[r] {
		return nil
	}
	// A test for one particular item may let the write run only once.
	picks := slices.ContainsFunc(r.At.Guards(), func(guard graph.Guard) bool {
		return r.Holds(guard.Cond) && guard.Cond.Arg(0).Type().Kind == ir.String && guard.Holds != guard.Cond.IsNotEqual()
	})
	message := fmt.Sprintf("the result of %s is dropped, so the next round of the loop sends the old resourceVersion and always conflicts with it", w.Name())
	f := about(w, rules.DefaultIf(!picks && r.At.Frame == w.Anchor().Frame), message, r.At)
	f.Evidence.Earlier, f.Evidence.Sink = w.At.Span(), w.At.Span()
	return f.NoteSpan(r.Span(), "the loop")
}

// costs reports whether the second write has something to store in the ordinary course.
// It may not when it only records a failure, when the object is on its way out, or
// when it runs only for a difference that nothing is seen to make. A patch names
// its object rather than sends it, so the second write must not hang on a helper's condition.
func costs(first, second *errflow.Write) bool {
	_, joint := graph.Meet(first.At, second.At)
	optional := skippable(second.At, joint.Frame)
	if optional && first.Verb == kube.Patch {
		return false
	}
	changesOnly := optional && skippable(first.At, joint.Frame)
	for site := range second.At.Chain() {
		for _, guard := range site.Guards() {
			if err, failed := objflow.Tested(guard); failed || first.Verb == kube.Patch && site != joint && !err.Valid() {
				return false
			}
			changesOnly = changesOnly || guard.Cond.Model().Role == kube.Harmless
		}
		if site == joint {
			break
		}
	}
	if !changesOnly {
		return !first.Finalizes() || second.Finalizes()
	}
	finalizers := slices.ContainsFunc(first.Sent().Before(first.At), func(e objflow.Event) bool { return e.Sets("Finalizers") && e.At.Frame.Under(first.At.Frame) })
	return !first.Finalizes() && !finalizers && leavesChange(first, second, joint)
}

// skippable reports whether a helper below top can return without the write, and without having met an error.
func skippable(write graph.Value, top *graph.Frame) bool {
	failed := func(guard graph.Guard) bool {
		_, failed := objflow.Tested(guard)
		return failed
	}
	for site := range write.Chain() {
		if site.Frame == top {
			break
		}
		for ret := range site.Frame.Returns() {
			err := ret.Arg(ir.ErrorIndex(site.Frame.Fn.Results))
			refuses := err.Op() == ir.CallOp && !err.Wrapped().Valid()
			if !graph.Dominates(site, ret) && !refuses && !slices.ContainsFunc(ret.Guards(), failed) {
				return true
			}
		}
	}
	return false
}

// leavesChange reports whether the object is seen to get a change that only the second write stores.
func leavesChange(first, second *errflow.Write, joint graph.Value) bool {
	events := second.Sent().Before(second.At)
	return slices.ContainsFunc(events, func(edit objflow.Event) bool {
		if !edit.Changes() || isStatus(edit) != second.Status || edit.At.In(joint.Frame) == joint && joint.Op() == ir.Defer {
			return false
		}
		if first.Status == second.Status {
			return graph.Dominates(first.At, edit.At) && edit.At.Frame == rules.Joint(first, edit.At).Frame
		}
		stored := slices.ContainsFunc(events, func(e objflow.Event) bool {
			return e.Kind == objflow.Written && e.At.Request().Status == second.Status && graph.Dominates(edit.At, e.At) && graph.Precedes(e.At, first.At)
		})
		return !stored && (graph.Precedes(edit.At, first.At) || graph.Precedes(first.At, edit.At))
	})
}

// lastUpdate returns the outermost call that a later Update of the same object may follow.
func lastUpdate(w *errflow.Write) graph.Value {
	var reach graph.Value
	for _, other := range w.Siblings() {
		if other != w && other.Verb == kube.Update && kube.SameKind(other.Kind, w.Kind) && graph.Precedes(w.At, other.At) &&
			!slices.ContainsFunc(other.Sent().Objects, func(o *objflow.Object) bool {
				return o.Birth == objflow.Answer && len(other.Sent().Objects) == 1 && graph.Precedes(w.At, o.Request) && o.Request.Request().Client != kube.Lister
			}) {
			reach = rules.Outer(reach, rules.Joint(w, other.At))
		}
	}
	return reach
}

// cachedAfterWrite reports an object that is fetched from a cache straight after it was written, and written again.
func cachedAfterWrite(w *errflow.Write) *rules.Fault {
	for _, second := range w.Siblings() {
		if second.Verb != kube.Update || second.Kind != w.Kind || second.At.Frame != w.At.Frame || !graph.Precedes(w.At, second.At) {
			continue
		}
		reads := second.Sent().Reads(second.At)
		if len(reads) == 1 && reads[0].Request().Client == kube.Lister && graph.Precedes(w.At, reads[0]) &&
			objflow.SameObject(w.Sent().Sources, w.At, reads[0]) && w.LeadsTo(second.At) && second.On(kube.Conflict).Retry == nil {
			f := about(w, finding.Strict, fmt.Sprintf("the result of %s is dropped and the object is read from a cache, which rarely has it yet, so %s conflicts",
				w.Name(), second.Name()))
			f.Also, f.Evidence.Earlier, f.Evidence.Sink = []graph.Value{second.At}, w.At.Span(), second.At.Span()
			return f.Note(reads[0], "the cached read")
		}
	}
	return nil
}
