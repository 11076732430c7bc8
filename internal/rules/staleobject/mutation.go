package staleobject

import (
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
)

func lostMutation(w *errflow.Write) *rules.Fault {
	if w.Verb == kube.Create || w.Verb == kube.Apply || !w.Sent().Object.Valid() {
		return nil
	}
	h := history{w, w.Sent().Before(w.At)}
	if w.Verb >= kube.CreateOrUpdate {
		return h.outsideMutate()
	}
	var best *rules.Fault
	for _, check := range []func() *rules.Fault{h.wipedByRead, h.replacedByRead, h.resetByWrite, h.lateBase, h.statusByUpdate} {
		if f := check(); f != nil && (best == nil || f.Tier < best.Tier) {
			best = f
		}
	}
	if best != nil && w.Sent().Kept {
		best.Tier = finding.Strict
	}
	return best
}

// history is what happens to the object of a write.
type history struct {
	w      *errflow.Write
	events []objflow.Event
}

func (h history) where(match func(objflow.Event) bool) []objflow.Event {
	return slices.DeleteFunc(slices.Clone(h.events), func(e objflow.Event) bool { return !match(e) })
}

func isStatus(e objflow.Event) bool { return e.Path.Top() == "Status" }

// pending returns the edits that can be waiting to be stored when at runs.
func (h history) pending(at graph.Value) []objflow.Event {
	return h.where(func(edit objflow.Event) bool {
		if !edit.Changes() || !graph.Precedes(edit.At, at) || !h.ofStoredObject(edit) || h.w.Status && !isStatus(edit) || !h.w.Status && isStatus(edit) {
			return false
		}
		return !slices.ContainsFunc(h.events, func(e objflow.Event) bool {
			if e.At == at || !graph.Precedes(edit.At, e.At) {
				return false
			}
			switch e.Kind {
			case objflow.Written:
				other := h.w.Analysis.At(e.At)
				return other.Creates() || other.Status == isStatus(edit) && (other.LeadsTo(at) || !at.Request().Verb.Reads() && graph.Precedes(e.At, at))
			case objflow.Touched:
				return graph.Precedes(e.At, at)
			default:
				return false
			}
		})
	})
}

// ofStoredObject tells an edit from the building of a literal.
func (h history) ofStoredObject(edit objflow.Event) bool {
	return !h.w.Sent().Built() || slices.ContainsFunc(h.events, func(e objflow.Event) bool {
		return e.Kind == objflow.Fetched && graph.Dominates(e.At, edit.At)
	})
}

// after returns the changes that can come between a wipe and the write.
func (h history) after(wipe graph.Value) []objflow.Event {
	direct := graph.Precedes(wipe, h.w.At)
	return h.where(func(e objflow.Event) bool {
		if !e.Changes() && e.Kind != objflow.Touched && e.Kind != objflow.Overwritten {
			return false
		}
		if direct {
			return graph.Precedes(wipe, e.At)
		}
		return slices.ContainsFunc(h.w.Repeaters, func(r *graph.Repeater) bool { return r.Holds(wipe) && r.Holds(e.At) })
	})
}

// missing returns the edits that none of the later ones makes again.
func missing(edits, later []objflow.Event) []objflow.Event {
	return slices.DeleteFunc(slices.Clone(edits), func(edit objflow.Event) bool {
		return slices.ContainsFunc(later, func(e objflow.Event) bool { return e.Path.Overlaps(edit.Path) })
	})
}

func (h history) fault(tier finding.Tier, lost []objflow.Event, wipe graph.Value, format string, args ...any) *rules.Fault {
	f := about(h.w, tier, fmt.Sprintf(format, args...), lost[0].At, wipe)
	f.Evidence.Earlier = wipe.Span()
	for _, edit := range lost {
		f.Evidence.Edits = append(f.Evidence.Edits, edit.At.Span())
	}
	return f.Note(lost[0].At, "the change").Note(wipe, "wiped here")
}

// wipedByRead reports an edit that a read into the same object undoes.
func (h history) wipedByRead() *rules.Fault {
	for _, read := range h.where(func(e objflow.Event) bool { return e.Kind == objflow.Fetched }) {
		if !graph.Precedes(read.At, h.w.At) && !h.rereadsAfterConflict(read.At) {
			continue
		}
		later := h.after(read.At)
		if lost := missing(h.pending(read.At), later); len(lost) > 0 && h.w.Analysis.At(read.At).LeadsTo(h.w.At) || len(lost) > 0 && h.rereadsAfterConflict(read.At) {
			return h.fault(rules.DefaultIf(len(later) == 0), lost, read.At,
				"%s reads over the change to %s, so %s succeeds without storing it", errflow.NameOf(read.At), lost[0].Path, h.w.Name())
		}
	}
	return nil
}

func (h history) rereadsAfterConflict(read graph.Value) bool {
	if !h.w.MayRetry() || !h.w.Locked() {
		return false
	}
	o := h.w.On(kube.Conflict)
	return o.Retry != nil && o.Retry.Holds(read) && len(o.Resends()) > 0 && o.Leads(read)
}

// replacedByRead reports an edit to an object whose variable is then given a new read.
func (h history) replacedByRead() *rules.Fault {
	sent := h.w.Sent()
	for _, object := range sent.Objects {
		fresh := &objflow.Sources{Objects: []*objflow.Object{object}}
		reads := fresh.Reads(h.w.At)
		if len(reads) != 1 || reads[0].Request().Verb != kube.Get || slices.ContainsFunc(fresh.Before(h.w.At), func(e objflow.Event) bool {
			return e.Changes() || e.Kind == objflow.Touched
		}) {
			continue
		}
		read := reads[0]
		if !graph.Precedes(read, h.w.At) && !h.rereadsAfterConflict(read) {
			continue
		}
		if lost := h.abandoned(read); len(lost) > 0 {
			return h.fault(finding.Default, lost, read, "the change to %s is made on an earlier copy and %s replaces that copy, so %s succeeds without storing it",
				lost[0].Path, errflow.NameOf(read), h.w.Name())
		}
	}
	return nil
}

// abandoned returns the edits to an earlier copy of what read fetches that no successful write stores.
func (h history) abandoned(read graph.Value) []objflow.Event {
	candidates := []*objflow.Sources{h.w.Sent().Sources}
	for _, get := range h.w.Analysis.Gets {
		if get.Entry.Top == h.w.Entry.Top && get.Kind == h.w.Kind && get.At != read && h.w.At.Frame.Under(get.At.Frame) && graph.Dominates(get.At, read) {
			candidates = append(candidates, get.Analysis.Objects.Fetched(get.At, h.w.At))
		}
	}
	for i, earlier := range candidates {
		events := earlier.Before(h.w.At)
		stored := slices.ContainsFunc(events, func(e objflow.Event) bool {
			return e.Kind == objflow.Written && e.At != h.w.At && h.w.Analysis.At(e.At).LeadsTo(read)
		})
		if stored || i > 0 && !objflow.SameObject(earlier, h.w.At, read) {
			continue
		}
		other := history{h.w, events}
		if lost := other.where(func(e objflow.Event) bool {
			return e.Changes() && isStatus(e) == h.w.Status && graph.Precedes(e.At, read) && other.ofStoredObject(e)
		}); len(lost) > 0 {
			return lost
		}
	}
	return nil
}

// resetByWrite reports an edit that a controller-runtime write of the other half of the object undoes.
func (h history) resetByWrite() *rules.Fault {
	if h.w.Client != kube.Runtime {
		return nil
	}
	for _, write := range h.where(func(e objflow.Event) bool { return e.Kind == objflow.Written }) {
		other := h.w.Analysis.At(write.At)
		if other.Client != kube.Runtime || other.Status == h.w.Status || other.Verb > kube.Patch || !graph.Precedes(write.At, h.w.At) || !h.sameObject(write.At) {
			continue
		}
		lost := missing(h.pending(write.At), h.after(write.At))
		if other.Status && kube.StatusWriteKeepsMetadata(h.w.Kind) {
			lost = slices.DeleteFunc(lost, func(e objflow.Event) bool { return e.Path.Top() != "Spec" })
		}
		lost = slices.DeleteFunc(lost, func(e objflow.Event) bool { return !h.w.Analysis.Follows(e.At, write.At) })
		if len(lost) > 0 && other.LeadsTo(h.w.At) {
			// The status of an object that is on its way out is no loss.
			tier := rules.DefaultIf(!h.w.Status || !other.Finalizes() || h.w.Finalizes())
			return h.fault(tier, lost, write.At, "%s replaces the object with the server's answer, which undoes the change to %s before %s stores it",
				other.Name(), lost[0].Path, h.w.Name())
		}
	}
	return nil
}

// sameObject reports whether a request is given the written object itself, and not one that it was copied from.
func (h history) sameObject(request graph.Value) bool {
	return slices.ContainsFunc(h.w.Sent().Objects, func(object *objflow.Object) bool {
		return slices.ContainsFunc(object.Events, func(e objflow.Event) bool { return e.At == request })
	})
}

// lateBase reports a patch whose base is copied from the object after the edit.
func (h history) lateBase() *rules.Fault {
	copied := h.w.Sent().Patch.Base.Only()
	if !copied.Copies() || copied.Operand(0).Only() != h.w.Sent().Object.Only() || !copied.Operand(0).Only().Valid() {
		return nil
	}
	base := h.w.Analysis.Objects.Sources(copied, h.w.At)
	if len(h.after(copied)) > 0 || slices.ContainsFunc(base.Objects[0].Events, func(e objflow.Event) bool { return e.Kind != objflow.Written }) {
		return nil
	}
	if lost := h.pending(copied); len(lost) > 0 {
		return h.fault(finding.Default, lost, copied, "the base of %s is copied after the change to %s, so the patch is empty and nothing is stored", h.w.Name(), lost[0].Path)
	}
	return nil
}

// outsideMutate reports a change to a stored object that CreateOrUpdate reads over before it runs its function.
func (h history) outsideMutate() *rules.Fault {
	for _, object := range h.w.Sent().Objects {
		if slices.ContainsFunc(object.Events, func(e objflow.Event) bool { return e.At != h.w.At && e.At.In(h.w.At.Frame) == h.w.At }) {
			return nil
		}
	}
	lost := h.pending(h.w.At)
	if len(lost) == 0 || h.w.Sent().Kept || len(h.w.Sent().Reads(h.w.At)) == 0 || h.w.At.Operand(3).Funcs().Open {
		return nil
	}
	return h.fault(finding.Default, lost, h.w.At, "%s reads over the change to %s, which is made outside its mutate function, so nothing is stored", h.w.Name(), lost[0].Path)
}

// statusByUpdate reports a status that is changed and then sent with a plain Update, which ignores it.
func (h history) statusByUpdate() *rules.Fault {
	if h.w.Verb != kube.Update || h.w.Subresource || !kube.Known(h.w.Kind) {
		return nil
	}
	hasSubresource := kube.BuiltIn(h.w.Kind)
	for _, other := range h.w.Analysis.Writes {
		if other.Status && other.Kind == h.w.Kind {
			if other.Entry.Top == h.w.Entry.Top && (graph.Precedes(h.w.At, other.At) || graph.Precedes(other.At, h.w.At)) {
				return nil
			}
			hasSubresource = true
		}
	}
	lost := h.where(func(e objflow.Event) bool {
		return e.Changes() && isStatus(e) && graph.Precedes(e.At, h.w.At) && h.ofStoredObject(e)
	})
	if !hasSubresource || len(lost) == 0 {
		return nil
	}
	return h.fault(finding.Strict, lost, graph.Value{}, "%s ignores the status, so the change to %s is not stored", h.w.Name(), lost[0].Path)
}
