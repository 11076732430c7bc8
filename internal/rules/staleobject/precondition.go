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

func stalePrecondition(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() || !w.Locked() || !w.Sent().Object.Valid() {
		return nil
	}
	r := w.On(kube.Conflict).Retry
	if r == nil {
		return nil
	}
	sent := w.Sent()
	reads := slices.DeleteFunc(sent.Reads(w.At), func(read graph.Value) bool { return !r.Holds(read) })
	edits := slices.DeleteFunc(sent.Before(w.At), func(e objflow.Event) bool { return !e.Changes() || !r.Holds(e.At) })
	outermost := w.Outermost(r)
	var guards []graph.Guard
	for site := range outermost.Chain() {
		if site.Frame.Depth >= w.Entry.Top.Depth {
			guards = append(guards, site.Guards()...)
		}
	}
	for _, guard := range guards {
		for _, field := range objflow.FieldsIn(guard.Cond) {
			if r.Holds(guard.Cond) || !slices.ContainsFunc(edits, func(e objflow.Event) bool { return e.Path.Overlaps(field.Path) }) {
				continue
			}
			old := w.Analysis.Objects.Sources(field.Object, guard.Cond)
			if slices.ContainsFunc(reads, func(read graph.Value) bool { return objflow.SameObject(old, guard.Cond, read) }) && !rechecked(w, r, field.Path) {
				message := fmt.Sprintf("%s is checked only before the retry, so after a Conflict %s overwrites it without looking at the new value", field.Path, w.Name())
				f := about(w, finding.Strict, message, outermost, guard.Cond)
				f.Evidence.Retry = r.Span()
				return f.Note(guard.Cond, "the check")
			}
		}
	}
	return nil
}

// rechecked reports whether a branch on the way to the write, inside the retry, looks at the field.
func rechecked(w *errflow.Write, r *graph.Repeater, path objflow.Path) bool {
	for site := range w.At.Chain() {
		if !r.Holds(site) {
			break
		}
		for branch := range site.Frame.Instrs(ir.If) {
			if r.Holds(branch) && slices.ContainsFunc(objflow.FieldsIn(branch.Arg(0)), func(f objflow.Field) bool { return f.Path.Overlaps(path) }) {
				return true
			}
		}
	}
	return false
}
