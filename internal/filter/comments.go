package filter

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ignore"
	"github.com/conflictlint/conflictlint/internal/settings"
)

// isIgnored looks at the finding and at its write, and marks every comment that
// covers either as used.
func (f *Filter) isIgnored(found finding.Finding) bool {
	ignored := false
	for _, at := range []finding.Span{found.Span, found.Write.Span} {
		if !at.Valid() {
			continue
		}
		for _, comment := range f.commentsIn(at.File) {
			if comment.Hides(found.Rule, at.Line) && (f.options.Foreign || !comment.Foreign) {
				f.used[use{comment.Span, found.Rule}] = true
				ignored = true
			}
		}
	}
	return ignored
}

// commentsIn finds none in a file that cannot be read, such as one named by a
// //line directive, so that its findings stay visible.
func (f *Filter) commentsIn(file string) []ignore.Comment {
	comments, known := f.comments[file]
	if !known && f.options.Comments != nil {
		comments, known = f.options.Comments(file)
	}
	if !known {
		if src, err := f.options.ReadFile(file); err == nil {
			comments = ignore.Parse(file, src)
		}
	}
	f.comments[file] = comments
	return comments
}

// Malformed reports the ignore comments in a package's files that have no reason
// or name an unknown rule. The findings need no further filtering.
func (f *Filter) Malformed(pkg string, files []string) ([]finding.Finding, error) {
	return f.review(pkg, files, catalog.BadIgnore, func(_ *settings.Settings, comment ignore.Comment) []string {
		return comment.Mistakes
	})
}

// Unused reports the ignore comments in a package's files that hid nothing. It is
// right only after Apply has seen the findings of the whole module.
func (f *Filter) Unused(pkg string, files []string) ([]finding.Finding, error) {
	return f.review(pkg, files, catalog.UnusedIgnore, func(s *settings.Settings, comment ignore.Comment) []string {
		if comment.Foreign || !f.ran(s, catalog.UnusedIgnore) {
			return nil
		}
		var messages []string
		for _, rule := range comment.Rules {
			if !f.used[use{comment.Span, rule}] && f.ran(s, rule) {
				messages = append(messages, fmt.Sprintf("the ignore comment hides no %s finding; remove it", rule))
			}
		}
		return messages
	})
}

// ran reports whether this run shows any findings of the rule.
func (f *Filter) ran(s *settings.Settings, id string) bool {
	tier := finding.Default
	if rule, err := catalog.Lookup(id); err == nil && rule.Default == "" {
		tier = finding.Strict
	}
	tier, on := s.Tier(id, tier)
	return on && f.runs(s, tier)
}

func (f *Filter) review(pkg string, files []string, rule string, faults func(*settings.Settings, ignore.Comment) []string) ([]finding.Finding, error) {
	var findings []finding.Finding
	for _, file := range files {
		test := strings.HasSuffix(file, "_test.go")
		for _, comment := range f.commentsIn(file) {
			s, err := f.options.Settings(filepath.Dir(file))
			if err != nil {
				return nil, err
			}
			if !f.reports(s, file, test, comment.InGenerated) {
				continue
			}
			for _, message := range faults(s, comment) {
				findings = append(findings, finding.Finding{
					Rule: rule, Package: pkg, Span: comment.Span, Message: message,
					InTest: test, InGenerated: comment.InGenerated,
				})
			}
		}
	}
	return findings, nil
}
