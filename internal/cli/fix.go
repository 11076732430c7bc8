package cli

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/apply"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/report"
)

// applyFixes carries out -fix and -diff. Package apply sees only the findings
// that the filters keep, so a hidden finding is never rewritten.
func (s *session) applyFixes(ctx context.Context) (int, error) {
	var first, last *outcome
	stopProgress := s.console.showProgress()
	plan, err := apply.Plan(ctx, func(ctx context.Context, overlay map[string][]byte) (apply.Analysis, error) {
		out, err := s.examine(ctx, overlay)
		if err != nil {
			return apply.Analysis{}, err
		}
		if first == nil {
			first = out
		}
		// A round that broke the build is discarded, and so is its summary.
		if len(out.errors) <= len(first.errors) {
			last = out
		}
		analysis := apply.Analysis{Findings: slices.Clone(out.Findings)}
		for _, err := range out.errors {
			analysis.Errors = append(analysis.Errors, apply.CompileError{File: err.File, Message: err.Message})
		}
		return analysis, nil
	})
	stopProgress()
	if err != nil {
		return exitError, err
	}
	if s.diff {
		return s.printDiff(plan, first)
	}

	writeErr := s.changeFiles(ctx, plan.Write)
	if err := ctx.Err(); err != nil {
		return exitError, err
	}
	out := *last
	if writeErr != nil || len(plan.Fixed) == 0 {
		out = *first
	}
	out.Findings = withoutFixes(plan.Left)
	s.sayFixes(plan, "fixed")
	notes := append([]string{fmt.Sprintf("fixed %s, %d left", report.Count(len(plan.Fixed), "finding"), len(plan.Left))}, plan.Notes...)
	code := s.finish(&out, notes)
	if writeErr != nil {
		s.console.say(s.shorten(writeErr.Error()))
		return exitError, nil
	}
	return code, nil
}

func (s *session) printDiff(plan *apply.Result, before *outcome) (int, error) {
	var patch bytes.Buffer
	if err := plan.Diff(&patch, s.dir); err != nil {
		return exitError, err
	}
	if code := s.print(patch.Bytes(), nil); code != exitClean {
		return code, nil
	}
	s.sayFixes(plan, "would fix")
	before.Findings = withoutFixes(before.Findings)
	note := fmt.Sprintf("the patch fixes %s and leaves %d", report.Count(len(plan.Fixed), "finding"), len(plan.Left))
	return s.finish(before, append([]string{note}, plan.Notes...)), nil
}

func (s *session) sayFixes(plan *apply.Result, verb string) {
	p := s.printer()
	for _, fixed := range plan.Fixed {
		s.console.say(fmt.Sprintf("%s: %s %s: %s", p.Place(fixed.Span), verb, fixed.Rule, fixed.Fix.Message))
	}
	for _, dropped := range plan.Dropped {
		s.console.say(fmt.Sprintf("%s: dropped the fix for %s: %s", p.Place(dropped.Finding.Span), dropped.Finding.Rule, dropped.Reason))
	}
}

// withoutFixes keeps a report from offering a fix that has just been tried.
func withoutFixes(findings []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	for i, found := range findings {
		if found.Fix != nil {
			findings[i].Fix, findings[i].Advice = nil, found.Fix.Message
		}
	}
	return findings
}
