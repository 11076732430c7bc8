package unsafewrite

import (
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
)

func unlockedPatch(w *errflow.Write) *rules.Fault {
	if w.Verb != kube.Patch && w.Verb != kube.CreateOrPatch || w.Locked() {
		return nil
	}
	lists := w.Sent().ReplacedLists()
	if len(lists) == 0 {
		return nil
	}
	list := lists[0]
	r := w.Under(kube.OnConflict)
	fires := r == nil || slices.ContainsFunc(w.Siblings(), func(other *errflow.Write) bool { return r.Holds(other.At) && other.Locked() })
	f := fault(finding.Default, w.Anchor(), rules.Joint(w, list.At), "")
	if fires {
		i := slices.IndexFunc(lists, func(e objflow.Event) bool { return kube.SharedList(e.Path[len(e.Path)-1]) })
		if i < 0 {
			return nil
		}
		list, f.Tier = lists[i], finding.Strict
		f.Message = fmt.Sprintf("%s replaces %s with no lock, so it erases what another writer has put in that list since the read", w.Name(), list.Path)
	} else {
		f.Message = fmt.Sprintf("%s replaces %s with no lock, so RetryOnConflict never fires and what another writer has put in that list is erased",
			w.Name(), list.Path)
		f.Decided, f.Evidence.Retry = rules.Outer(f.Decided, r.At), r.Span()
	}
	f.At, f.Evidence.Edits = rules.Within(w, f.Decided), []finding.Span{list.At.Span()}
	return f.Note(list.At, "the list comes from a read")
}
