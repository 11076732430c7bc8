package staleobject

import (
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

func staleOverwrite(w *errflow.Write) *rules.Fault {
	if w.Verb != kube.Update && w.Verb != kube.Patch || !w.Sent().Object.Valid() {
		return nil
	}
	sent := w.Sent()
	pastes := sent.Pastes()
	if base := sent.Patch.Base; base.Valid() && sent.Locked {
		pastes = append(pastes, objflow.Paste{At: sent.Patch.Maker, From: w.Analysis.Objects.Sources(base, w.At)})
	}
	for _, paste := range pastes {
		if f := pastedVersion(w, paste); f != nil {
			return f
		}
	}
	return pastedContent(w)
}

func pastedVersion(w *errflow.Write, paste objflow.Paste) *rules.Fault {
	sent := w.Sent()
	own := slices.DeleteFunc(sent.Reads(w.At), func(read graph.Value) bool { return read == w.At })
	for _, fresh := range paste.From.Reads(paste.At) {
		if slices.Contains(own, fresh) || !objflow.SameObject(sent.Sources, w.At, fresh) {
			continue
		}
		old := slices.IndexFunc(own, func(read graph.Value) bool {
			return read.Request().Verb.Reads() && graph.Precedes(read, fresh) && !objflow.OtherClusters(read, w.At)
		})
		message := fmt.Sprintf("%s sends an earlier copy of the object under a newer resourceVersion, which erases what another writer changed in between", w.Name())
		switch {
		case old >= 0 && !sent.Kept && !sent.Renamed() && !mayBeDesired(w):
			return about(w, finding.Default, message, own[old], paste.At).Note(own[old], "the earlier read").Note(paste.At, "the newer version is put on it")
		case old >= 0 && !sent.Renamed() || sent.Born(objflow.Argument):
			return about(w, finding.Strict, "if its object is an earlier read, "+message, paste.At).Note(paste.At, "the newer version is put on it")
		}
	}
	return nil
}

// mayBeDesired reports whether one of the objects that may be sent was built and never read. Which one goes where is not known.
func mayBeDesired(w *errflow.Write) bool {
	return slices.ContainsFunc(w.Sent().Objects, func(object *objflow.Object) bool {
		one := &objflow.Sources{Objects: []*objflow.Object{object}}
		return one.Built() && !slices.ContainsFunc(one.Before(w.At), func(e objflow.Event) bool { return e.Kind == objflow.Fetched })
	})
}

// pastedContent reports a part of an earlier copy that is assigned over the same part of a fresh read.
func pastedContent(w *errflow.Write) *rules.Fault {
	sent := w.Sent()
	reads := sent.Reads(w.At)
	for _, edit := range sent.Before(w.At) {
		if kind := edit.Value.Type().Kind; !edit.Changes() || kind != ir.Struct && kind != ir.Map && kind != ir.Slice || edit.At.Op() == ir.Put {
			continue
		}
		value := edit.Value
		if only := value.Only(); only.Op() == ir.Load && only.Arg(0).Copies() {
			value = only.Arg(0).Operand(0)
		} else if only.Valid() {
			value = only
		}
		object, path := objflow.Place(value)
		if !object.Valid() || !slices.Equal(path, edit.Path) || slices.ContainsFunc(object.Origins().Values, sent.Holds) {
			continue
		}
		old := w.Analysis.Objects.Sources(object, edit.At)
		if old.Built() && len(old.Reads(edit.At)) == 0 {
			continue
		}
		if slices.ContainsFunc(reads, func(read graph.Value) bool { return objflow.SameObject(old, edit.At, read) }) {
			message := fmt.Sprintf("%s of an earlier copy is assigned over the fresh read, so %s erases what another writer changed there", edit.Path, w.Name())
			return about(w, finding.Strict, message, edit.At).Note(edit.At, "the assignment")
		}
	}
	return nil
}
