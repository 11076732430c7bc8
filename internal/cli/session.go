package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/conflictlint/conflictlint/internal/baseline"
	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/filter"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/report"
	"github.com/conflictlint/conflictlint/internal/settings"
	"github.com/conflictlint/conflictlint/internal/source"
)

// session holds what stays the same through the analyses of one invocation.
type session struct {
	*command
	findSettings func(dir string) (*settings.Settings, error)
	known        []baseline.Entry
	loadTests    bool
}

// outcome is one analysis after all filters.
type outcome struct {
	report.Summary
	errors   []driver.Error
	warnings []finding.Problem
	// stale are the baseline's entries that nothing matches any more, and
	// recorded those that -write-baseline would save.
	stale, recorded []baseline.Entry
}

func (c *command) newSession() (*session, error) {
	s := &session{command: c, findSettings: new(settings.Finder).Find}
	if c.config != "" {
		fixed, err := settings.Load(c.absolute(c.config))
		if err != nil {
			return nil, err
		}
		s.findSettings = func(string) (*settings.Settings, error) { return fixed, nil }
	}
	// This only saves a second load. A bad file fails where it applies.
	if here, err := s.settingsFor(c.dir); err == nil {
		s.loadTests = here.IncludeTests
	}
	return s, s.loadBaseline()
}

func (c *command) absolute(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(c.dir, file)
}

// settingsFor lets a flag overrule the file, also with "-strict=false".
func (s *session) settingsFor(dir string) (*settings.Settings, error) {
	found, err := s.findSettings(dir)
	if err != nil {
		return nil, err
	}
	merged := *found
	if s.given["strict"] {
		merged.Strict = s.strict
	}
	if s.given["include-tests"] {
		merged.IncludeTests = s.includeTests
	}
	if s.given["include-generated"] {
		merged.IncludeGenerated = s.includeGenerated
	}
	return &merged, nil
}

func (s *session) newFilter(files *source.Files) *filter.Filter {
	return filter.New(filter.Options{Foreign: true, Settings: s.settingsFor, ReadFile: files.ReadFile})
}

var errNeedsTests = errors.New("the settings include test files")

// runDriver starts again with test files if some package's settings ask for them.
func (s *session) runDriver(ctx context.Context, overlay map[string][]byte, files *source.Files) (*driver.Result, error) {
	loadedTests, visible := s.loadTests, s.newFilter(files)
	result, err := s.analyse(ctx, driver.Config{
		Dir:          s.dir,
		Patterns:     s.patterns,
		Tags:         s.buildTags(),
		IncludeTests: loadedTests,
		Overlay:      overlay,
		Options: func(dir string) (check.Options, error) {
			found, err := s.settingsFor(dir)
			if err != nil {
				return check.Options{}, err
			}
			if found.IncludeTests && !loadedTests {
				s.loadTests = true
				return check.Options{}, errNeedsTests
			}
			return found.CheckOptions(), nil
		},
		Excludes: func(file string) bool {
			found, err := s.settingsFor(filepath.Dir(file))
			return err == nil && found.Excludes(file)
		},
		Fixes: !s.writes && !s.writeBaseline,
		WantFix: func(found finding.Finding) bool {
			sorted, err := visible.Apply([]finding.Finding{found})
			return err == nil && len(sorted.Shown) > 0
		},
		EditOthers: true,
		Progress:   s.console.setProgress,
	})
	if ctx.Err() == nil && s.loadTests != loadedTests {
		return s.runDriver(ctx, overlay, files)
	}
	return result, err
}

// examine analyses the packages as if the files in overlay had those contents.
func (s *session) examine(ctx context.Context, overlay map[string][]byte) (*outcome, error) {
	files := source.New(overlay)
	result, err := s.runDriver(ctx, overlay, files)
	if err != nil {
		return nil, err
	}
	out := &outcome{errors: slices.Clone(result.Errors)}
	out.Packages, out.ExcludedFiles = len(result.Packages), len(result.Excluded)

	f := s.newFilter(files)
	sorted, err := f.Apply(result.Findings())
	if err != nil {
		return nil, err
	}
	out.Findings, out.StrictOnly, out.Ignored = sorted.Shown, sorted.StrictOnly, len(sorted.Ignored)
	if s.baseline != "" {
		out.applyBaseline(s.known, result, sorted, files)
	}
	// A comment at a write also serves its callers, wherever they are.
	complete := len(result.Errors) == 0 && !slices.ContainsFunc(result.Packages, crashed)
	for _, pkg := range result.Packages {
		findUnused := complete && len(pkg.Problems) == 0 && moduleOf(result, pkg.Path).Whole
		if err := s.addPackage(out, f, pkg, findUnused); err != nil {
			return nil, err
		}
	}
	finding.Sort(out.Findings)
	slices.SortStableFunc(out.Writes, func(a, b finding.Write) int { return a.Call.Span.Compare(b.Call.Span) })
	out.Errors = len(out.errors)
	return out, nil
}

// addPackage adds a package's writes, its problems and the faults in its ignore comments.
func (s *session) addPackage(out *outcome, f *filter.Filter, pkg driver.Package, findUnused bool) error {
	found, err := s.settingsFor(pkg.Dir)
	if err != nil {
		return err
	}
	for _, problem := range pkg.Problems {
		switch {
		case found.Excludes(problem.Span.File):
		case problem.Crash:
			out.errors = append(out.errors, driver.Error{
				Package: pkg.Path, File: problem.Span.File, Line: problem.Span.Line, Col: problem.Span.Col,
				Message: fmt.Sprintf("internal error in %s, which was not analysed: %s", problem.Function, problem.Message),
			})
		default:
			out.warnings = append(out.warnings, problem)
		}
	}
	writes, err := f.Writes(pkg.Writes)
	out.Writes = append(out.Writes, writes...)
	if err != nil || s.writes {
		return err
	}
	malformed, err := f.Malformed(pkg.Path, pkg.Files)
	out.Findings = append(out.Findings, malformed...)
	if err != nil || !findUnused {
		return err
	}
	unused, err := f.Unused(pkg.Path, pkg.Files)
	out.Findings = append(out.Findings, unused...)
	return err
}

func crashed(pkg driver.Package) bool {
	return slices.ContainsFunc(pkg.Problems, func(problem finding.Problem) bool { return problem.Crash })
}
