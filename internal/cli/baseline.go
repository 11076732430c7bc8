package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/baseline"
	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/filter"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/report"
	"github.com/conflictlint/conflictlint/internal/source"
)

func (s *session) loadBaseline() (err error) {
	if s.baseline == "" {
		return nil
	}
	s.known, err = baseline.Load(s.absolute(s.baseline))
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case s.writeBaseline:
		return nil
	}
	return fmt.Errorf("the baseline %s does not exist; add -write-baseline to create it", s.baseline)
}

// applyBaseline hides the known findings. Findings that this run does not show
// are matched too, so that a run without -strict keeps the strict entries.
func (out *outcome) applyBaseline(known []baseline.Entry, result *driver.Result, sorted filter.Result, files *source.Files) {
	var seen []baseline.Entry
	covers := coverage(result)
	for _, entry := range known {
		if covers(entry) {
			seen = append(seen, entry)
		} else {
			out.recorded = append(out.recorded, entry)
		}
	}
	all := slices.Concat(sorted.Shown, sorted.StrictOnly, sorted.Muted)
	entries := make([]baseline.Entry, len(all))
	for i, found := range all {
		entries[i] = baseline.EntryFor(found, files)
	}
	var matched []bool
	matched, out.stale = baseline.Match(seen, entries)

	twins := map[baseline.Entry]finding.Span{}
	out.Findings, out.StrictOnly = nil, nil
	for i, found := range all {
		shown := i < len(sorted.Shown)
		if shown || matched[i] {
			out.recorded = append(out.recorded, entries[i])
		}
		switch {
		case shown && matched[i]:
			out.Known++
			twins[entries[i]] = found.Span
		case shown:
			if twin, ok := twins[entries[i]]; ok {
				found.Related = append(slices.Clip(found.Related), finding.Note{
					Span: twin, Message: "the baseline hides this finding on identical code; either may be the new one",
				})
			}
			out.Findings = append(out.Findings, found)
		case !matched[i] && i < len(sorted.Shown)+len(sorted.StrictOnly):
			out.StrictOnly = append(out.StrictOnly, found)
		}
	}
}

// coverage returns a test of whether the run would have found an entry's
// finding, were it still there: its file was analysed, or is gone.
func coverage(result *driver.Result) func(baseline.Entry) bool {
	packages := map[string]driver.Package{}
	for _, pkg := range result.Packages {
		packages[pkg.Path] = pkg
	}
	return func(entry baseline.Entry) bool {
		path := entry.Package
		if _, ok := packages[path]; !ok && strings.HasSuffix(entry.File, "_test.go") {
			path = strings.TrimSuffix(path, "_test")
		}
		pkg, analysed := packages[path]
		if module := moduleOf(result, path); !analysed && module.Whole {
			pkg.Dir = filepath.Join(module.Dir, filepath.FromSlash(strings.TrimPrefix(path, module.Path)))
		} else if !analysed {
			return false
		}
		if slices.ContainsFunc(pkg.Problems, func(p finding.Problem) bool { return p.Crash && p.Function == entry.Function }) {
			return false
		}
		file := filepath.Join(pkg.Dir, entry.File)
		if entry.File == "" || slices.Contains(pkg.Files, file) {
			return analysed
		}
		_, err := os.Stat(file)
		return errors.Is(err, fs.ErrNotExist)
	}
}

// moduleOf returns the innermost module whose path holds the package, or the zero Module.
func moduleOf(result *driver.Result, pkg string) driver.Module {
	var innermost driver.Module
	for _, module := range result.Modules {
		if strings.HasPrefix(pkg+"/", module.Path+"/") && len(module.Path) > len(innermost.Path) {
			innermost = module
		}
	}
	return innermost
}

// saveBaseline records the findings, which then count as known.
func (s *session) saveBaseline(ctx context.Context, out *outcome) (message string, err error) {
	if len(out.errors) > 0 {
		return s.baseline + " was not written, because not everything could be analysed", nil
	}
	if err := s.changeFiles(ctx, func() error { return baseline.Save(s.absolute(s.baseline), out.recorded) }); err != nil {
		return "", fmt.Errorf("cannot write the baseline: %w", err)
	}
	before := len(out.Findings)
	out.Findings = slices.DeleteFunc(out.Findings, func(found finding.Finding) bool { return !aboutComment(found) })
	added := before - len(out.Findings)
	message = fmt.Sprintf("%s holds %s: %d added, %d removed",
		s.baseline, report.Count(baseline.Total(out.recorded), "finding"), added, baseline.Total(out.stale))
	out.Known, out.stale = out.Known+added, nil
	return message, nil
}

func aboutComment(found finding.Finding) bool {
	return found.Rule == catalog.BadIgnore || found.Rule == catalog.UnusedIgnore
}

func (s *session) staleLines(stale []baseline.Entry) []string {
	if len(stale) == 0 {
		return nil
	}
	var lines []string
	for _, entry := range stale {
		lines = append(lines, fmt.Sprintf("stale baseline entry: %s in %s (%s/%s): %s", entry.Rule, entry.Function, entry.Package, entry.File, entry.Write))
	}
	return append(lines, "add -write-baseline to remove stale entries from "+s.baseline)
}
