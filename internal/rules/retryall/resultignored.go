package retryall

import (
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

func resultIgnored(w *errflow.Write) *rules.Fault {
	if !w.MayRetry() {
		return nil
	}
	classes := append(w.Classes(), kube.Timeout)
	for _, class := range classes {
		o := w.On(class)
		if o.Retry == nil || o.Exhausted {
			continue
		}
		if end, ok := shrugsOff(w, o); ok {
			fault := aboutRetry(w, o.Retry, finding.Default,
				"when %s runs out of attempts, the code goes on as if %s had succeeded, so the change is lost without a trace", o.Retry.Name(), w.Name())
			fault.Evidence.Sink = end.Holder.Span()
			return fault
		}
	}
	return nil
}

// shrugsOff returns a path that ignores the retry's giving up, provided that no path heeds it.
func shrugsOff(w *errflow.Write, o *errflow.Outcome) (walk.End, bool) {
	const heeds = walk.Examined | walk.Announced | walk.Unsure | walk.Kept | walk.Reacted | walk.Asserted
	outermost := w.Outermost(o.Retry)
	var found walk.End
	for _, p := range o.Paths {
		if p.GaveUp != o.Retry || p.Has(walk.Signalled) || p.Signals {
			continue
		}
		holder := p.Holder
		if p.Error.Present || p.Has(heeds) || holder.Frame.Depth < outermost.Frame.Depth || holder.Instr().Flags&ir.Blank != 0 {
			return found, false
		}
		ticks := p.Fate == finding.Requeued && !p.Anyway
		if p.Has(walk.Shrugged) && (p.Fate == finding.Lost && !p.Anyway || ticks && p.Has(walk.FellThrough)) ||
			p.Stop == walk.Dequeued && p.Fate == finding.Lost {
			found = p.End
		}
	}
	return found, found.GaveUp != nil
}
