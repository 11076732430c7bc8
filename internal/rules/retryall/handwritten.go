package retryall

import (
	"strings"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
)

func handwritten(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() || !w.Locked() {
		return nil
	}
	o := w.On(kube.Conflict)
	r := o.Retry
	if r == nil || r.Attempt != nil || len(o.Resends()) == 0 || w.On(kube.Forbidden).Retry == r {
		return nil
	}
	var lacks []string
	if !r.Bounded() {
		lacks = append(lacks, "no limit")
	}
	if !r.Waits() {
		lacks = append(lacks, "no pause")
	}
	if len(lacks) == 0 {
		return nil
	}
	return aboutRetry(w, r, finding.Strict, "%s repeats %s after a Conflict with %s, so it hammers the API server under contention",
		r.Name(), w.Name(), strings.Join(lacks, " and "))
}
