package check

import (
	"cmp"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/rules"
)

// precedence lists the rules in the order in which they speak for one fault.
var precedence = []string{
	finding.TerminalConflict, finding.MaskedConflict, finding.WrongPredicate, finding.ReplayedUpdate,
	finding.StaleRetry, finding.StaleAfterWrite, finding.LostMutation, finding.FailedWriteResult, finding.StaleOverwrite, finding.StalePrecondition,
	finding.RetryResultIgnored, finding.SwallowedConflict, finding.DroppedWriteError,
	finding.CreateNoFallback, finding.UpdateNoRetry, finding.MissingVersion, finding.UnlockedPatch,
	finding.RetryAnyError, finding.RetryHidesCause, finding.EffectInRetry, finding.HandwrittenRetry,
}

// verdict is a fault with its rule and the place where it would be reported.
type verdict struct {
	*rules.Fault
	rule  string
	write *errflow.Write // nil for a fault that involves no write
	// place is invalid when an import can see the whole fault, and so reports it itself.
	place graph.Value
}

// claims records what the findings so far have spoken for.
type claims struct {
	requests map[graph.Value]bool
	places   map[finding.Span]bool
	groups   map[groupKey]bool
	// anchors holds the writes that have a default finding under some chain of calls.
	anchors map[ir.Site]bool
}

type groupKey struct {
	rule string
	span finding.Span
}

// findings gives each fault one finding. Default verdicts go first, so that the strict tier only adds.
func (c *checker) findings() []finding.Finding {
	slices.SortStableFunc(c.verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(a.Tier, b.Tier), cmp.Compare(slices.Index(precedence, a.rule), slices.Index(precedence, b.rule)),
			a.Request.Span().Compare(b.Request.Span()))
	})
	taken := claims{map[graph.Value]bool{}, map[finding.Span]bool{}, map[groupKey]bool{}, map[ir.Site]bool{}}
	var findings []finding.Finding
	for _, v := range c.verdicts {
		if taken.claim(v) {
			findings = append(findings, describe(v))
		}
	}
	return findings
}

// claim reports whether v is the first to speak for its fault in this package.
func (c claims) claim(v verdict) bool {
	if c.requests[v.Request] {
		return false
	}
	c.requests[v.Request] = true
	for _, other := range v.Also {
		c.requests[other] = true
	}
	anchor := v.At.Site()
	if v.write != nil && v.write.Verb.Writes() {
		anchor = v.write.Anchor().Site()
	}
	if v.Tier == finding.Default {
		c.anchors[anchor] = true
	} else if c.anchors[anchor] {
		return false
	}
	if !v.place.Valid() {
		return false
	}
	line, group := v.place.Span(), groupKey{v.rule, v.Group}
	line = finding.Span{File: line.File, Line: line.Line}
	first := !c.places[line] && !c.groups[group]
	c.places[line], c.groups[group] = true, v.Group.Valid()
	return first
}
