// Package filter decides which findings a user sees. The analysis always finds
// everything, so that its results can be cached whatever the flags; the command
// and the analyzers then share this one reading of settings and ignore comments.
package filter

import (
	"os"
	"path/filepath"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ignore"
	"github.com/conflictlint/conflictlint/internal/settings"
)

// Options configure a Filter. Each func may be nil.
type Options struct {
	// These three add to what the settings ask for.
	Strict, IncludeTests, IncludeGenerated bool
	// Foreign also honours //nolint and //lint:ignore. golangci-lint and
	// staticcheck must see the finding, or they call their own comment unused.
	Foreign bool

	// Settings gives the settings for a package's folder. The default is settings.Find.
	Settings func(dir string) (*settings.Settings, error)
	// ReadFile gives the text of a Go file. The default is os.ReadFile.
	ReadFile func(name string) ([]byte, error)
	// Comments gives a file's ignore comments where the caller knows them already.
	Comments func(name string) (comments []ignore.Comment, known bool)
}

// Filter remembers which comments hid something. It is not safe for concurrent use.
type Filter struct {
	options  Options
	comments map[string][]ignore.Comment
	used     map[use]bool
}

// use is a rule in a comment.
type use struct {
	comment finding.Span
	rule    string
}

// New returns a Filter for one run.
func New(options Options) *Filter {
	if options.Settings == nil {
		options.Settings = new(settings.Finder).Find
	}
	if options.ReadFile == nil {
		options.ReadFile = os.ReadFile
	}
	return &Filter{options: options, comments: map[string][]ignore.Comment{}, used: map[use]bool{}}
}

// Result sorts findings by what became of them. Each list keeps their order, and
// their tiers are those that the settings give.
type Result struct {
	Shown      []finding.Finding
	StrictOnly []finding.Finding // -strict would show them
	Muted      []finding.Finding // of a rule that is off, or in a file that is not reported
	Ignored    []finding.Finding // a comment hides them, and nothing else does
}

// Apply sorts findings of both tiers. It fails when a settings file is invalid.
func (f *Filter) Apply(findings []finding.Finding) (Result, error) {
	var result Result
	for _, found := range findings {
		s, err := f.options.Settings(filepath.Dir(found.Span.File))
		if err != nil {
			return Result{}, err
		}
		var on bool
		found.Tier, on = s.Tier(found.Rule, found.Tier)
		ignored := f.isIgnored(found)
		switch {
		case !on || !f.reports(s, found.Span.File, found.InTest, found.InGenerated):
			result.Muted = append(result.Muted, found)
		case !f.runs(s, found.Tier):
			if !ignored {
				result.StrictOnly = append(result.StrictOnly, found)
			}
		case ignored:
			result.Ignored = append(result.Ignored, found)
		default:
			result.Shown = append(result.Shown, found)
		}
	}
	return result, nil
}

// Writes returns the writes in files that are reported.
func (f *Filter) Writes(writes []finding.Write) ([]finding.Write, error) {
	var kept []finding.Write
	for _, write := range writes {
		s, err := f.options.Settings(filepath.Dir(write.Call.Span.File))
		if err != nil {
			return nil, err
		}
		if f.reports(s, write.Call.Span.File, write.InTest, write.InGenerated) {
			kept = append(kept, write)
		}
	}
	return kept, nil
}

func (f *Filter) runs(s *settings.Settings, tier finding.Tier) bool {
	return tier == finding.Default || f.options.Strict || s.Strict
}

func (f *Filter) reports(s *settings.Settings, file string, test, generated bool) bool {
	return (!test || f.options.IncludeTests || s.IncludeTests) &&
		(!generated || f.options.IncludeGenerated || s.IncludeGenerated) &&
		!s.Excludes(file)
}
