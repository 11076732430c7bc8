package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Summary counts what a run saw.
type Summary struct {
	Packages      int
	Writes        []finding.Write
	Findings      []finding.Finding
	StrictOnly    []finding.Finding
	Ignored       int // findings that comments hide
	Known         int // findings that the baseline hides
	ExcludedFiles int // left out by build constraints
	Errors        int
}

// Lines returns the summary of a run that looks for findings.
func (s Summary) Lines() []string {
	first := s.checked() + ", " + Count(len(s.Findings), "finding")
	fixable := 0
	for _, found := range s.Findings {
		if found.Fix != nil {
			fixable++
		}
	}
	if fixable > 0 {
		first += fmt.Sprintf(" (-fix can rewrite %d)", fixable)
	}
	lines := []string{first}
	if len(s.StrictOnly) > 0 {
		rules := map[string]int{}
		for _, found := range s.StrictOnly {
			rules[found.Rule]++
		}
		lines = append(lines, fmt.Sprintf("%d more with -strict: %s", len(s.StrictOnly), tally(rules)))
	}
	if s.Ignored > 0 {
		lines = append(lines, Count(s.Ignored, "finding")+" hidden by ignore comments")
	}
	if s.Known > 0 {
		lines = append(lines, Count(s.Known, "finding")+" hidden by the baseline")
	}
	return append(lines, s.gaps()...)
}

// FateLines returns the summary of -writes. A write counts under each of its fates.
func (s Summary) FateLines() []string {
	fates := map[string]int{}
	for _, write := range s.Writes {
		for _, fate := range fatesOf(write) {
			fates[string(fate)]++
		}
	}
	first := s.checked()
	if len(fates) > 0 {
		first += ": " + tally(fates)
	}
	return append([]string{first}, s.gaps()...)
}

func (s Summary) checked() string {
	return Count(len(s.Writes), "write") + " checked in " + Count(s.Packages, "package")
}

func (s Summary) gaps() []string {
	var lines []string
	if s.ExcludedFiles > 0 {
		lines = append(lines, Count(s.ExcludedFiles, "file")+" left out by build constraints (see -tags)")
	}
	if s.Errors > 0 {
		lines = append(lines, "the result is incomplete because of "+Count(s.Errors, "error"))
	}
	return lines
}

// tally lists the most frequent name first.
func tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%d)", name, counts[name])
	}
	return strings.Join(names, ", ")
}
