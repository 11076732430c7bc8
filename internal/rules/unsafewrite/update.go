package unsafewrite

import (
	"fmt"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func updateNoRetry(w *errflow.Write) *rules.Fault {
	if w.Entry.Controller() || !w.Locked() || !w.FromServer() {
		return nil
	}
	o := w.On(kube.Conflict)
	if o.Fate != o.Rest || o.Any(walk.Deleted) {
		return nil
	}
	if f, how := ending(w, o); f != nil && !w.Entry.Periodic {
		f.Message = fmt.Sprintf("%s is not retried, so when another writer gets in first, its Conflict %s and the change is not made", w.Name(), how)
		if w.Sent().Kept && !w.ReadsInChain() || w.LastResort() {
			f.Tier = finding.Strict
		}
		return f
	}
	if o.Fate == finding.Escapes && !rules.AlsoControlled(w, w.Anchor()) {
		read := w.At
		if reads := w.Sent().VersionReads(); len(reads) > 0 {
			read = rules.Joint(w, reads[0])
		}
		return fault(finding.Strict, w.Anchor(), rules.Outer(read, w.Anchor()), "%s is not retried, so when another writer gets in first, every caller has to deal with its Conflict", w.Name())
	}
	return nil
}
