// Package settings reads .conflictlint.yaml. The golangci-lint plugin hands its
// settings to the same parser, so that both accept and refuse the same things.
package settings

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
)

// Level says when a rule's findings are reported.
type Level string

// The levels, as the file spells them.
const (
	On      Level = "on"      // each finding in its own tier
	Off     Level = "off"     // never
	Default Level = "default" // all of them, also without -strict
	Strict  Level = "strict"  // only with -strict
)

// Settings are the contents of one file. The zero value is the default.
type Settings struct {
	// Dir is the folder that Exclude is relative to.
	Dir string

	Strict           bool
	IncludeTests     bool
	IncludeGenerated bool
	Rules            map[string]Level // by rule id
	Exclude          []string

	Wrappers         []string
	RetryHelpers     []string
	RequeueFunctions []string
}

// CheckOptions returns the settings that change the analysis itself.
func (s *Settings) CheckOptions() check.Options {
	return check.Options{
		IncludeTests: s.IncludeTests,
		Wrappers:     s.Wrappers,
		RetryHelpers: s.RetryHelpers,
		Requeuers:    s.RequeueFunctions,
	}
}

// Tier returns the tier in which a finding of the rule counts, given the tier
// that the analysis found. on is false for a rule that is off.
func (s *Settings) Tier(rule string, found finding.Tier) (tier finding.Tier, on bool) {
	switch level := s.Rules[rule]; level {
	case Default:
		return finding.Default, true
	case Strict:
		return finding.Strict, true
	default:
		return found, level != Off
	}
}

// Excludes reports whether a pattern matches the file or a folder that holds it.
func (s *Settings) Excludes(file string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	relative, ok := within(s.Dir, file)
	if !ok {
		relative, ok = within(physical(s.Dir), filepath.Join(physical(filepath.Dir(file)), filepath.Base(file)))
	}
	// macOS stores an accent as a character of its own.
	relative = norm.NFC.String(relative)
	for ; ok && relative != "."; relative = path.Dir(relative) {
		for _, pattern := range s.Exclude {
			if doublestar.MatchUnvalidated(pattern, relative) {
				return true
			}
		}
	}
	return false
}

func within(dir, file string) (string, bool) {
	relative, err := filepath.Rel(dir, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// physical makes dir absolute and follows its symbolic links, as far as it can.
func physical(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// excludePattern turns a line of "exclude" into a glob from Dir. As in
// .gitignore, a name with no slash before its end matches at any depth.
func excludePattern(text string) string {
	text = strings.ReplaceAll(norm.NFC.String(text), `\`, "/")
	if folder, ok := strings.CutSuffix(text, "/..."); ok {
		text = folder + "/**"
	}
	text = strings.TrimSuffix(text, "/")
	if !strings.Contains(text, "/") {
		text = "**/" + text
	}
	if text = strings.TrimPrefix(path.Clean(text), "/"); text == "." {
		return "**"
	}
	return text
}
