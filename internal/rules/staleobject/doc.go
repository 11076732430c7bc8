// Package staleobject holds the rules for a write whose object is wrong.
package staleobject

import (
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/rules"
)

// Rules are in their order of precedence.
var Rules = []rules.Rule{
	{ID: finding.StaleRetry, Write: staleRetry},
	{ID: finding.StaleAfterWrite, Write: staleAfterWrite},
	{ID: finding.LostMutation, Write: lostMutation},
	{ID: finding.FailedWriteResult, Write: failedWriteResult, Get: failedGetResult},
	{ID: finding.StaleOverwrite, Write: staleOverwrite},
	{ID: finding.StalePrecondition, Write: stalePrecondition},
}

// about starts a fault at the write, whose verdict also rests on the given places.
func about(w *errflow.Write, tier finding.Tier, message string, places ...graph.Value) *rules.Fault {
	decided := w.At
	for _, place := range places {
		decided = rules.Outer(decided, rules.Joint(w, place))
	}
	return &rules.Fault{Tier: tier, Message: message, At: rules.Within(w, decided), Decided: decided}
}
