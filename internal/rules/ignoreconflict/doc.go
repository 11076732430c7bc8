// Package ignoreconflict holds the rules for a 409 that is lost.
package ignoreconflict

import (
	"fmt"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// Rules are in the order of the reference.
var Rules = []rules.Rule{
	{ID: finding.SwallowedConflict, Write: swallowed},
	{ID: finding.DroppedWriteError, Write: dropped},
	{ID: finding.MaskedConflict, Write: masked},
	{ID: finding.WrongPredicate, Write: wrongTest, Program: wrongPredicates},
	{ID: finding.TerminalConflict, Write: terminal},
}

// aboutLoss starts a fault that stands where the error was last seen.
func aboutLoss(w *errflow.Write, end walk.End, tier finding.Tier, format string, args ...any) *rules.Fault {
	fault := &rules.Fault{Tier: tier, Message: fmt.Sprintf(format, args...), At: end.Holder, Decided: end.Holder}
	if end.Test.Valid() {
		fault.Decided = rules.Outer(end.Holder, rules.Joint(w, end.Test))
	}
	fault.Evidence.Sink, fault.Evidence.Test = end.Holder.Span(), end.Test.Span()
	if !end.Holder.Frame.Home() && end.Holder != w.At {
		fault.Note(end.Holder, "the error ends here")
	}
	return fault
}
