package analyzer

import (
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/filter"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix"
	"github.com/conflictlint/conflictlint/internal/ignore"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/settings"
)

// reporter is one reporting analyzer, with its flags.
type reporter struct {
	passes  []string // empty means all
	options Options

	strict, includeTests, includeGenerated bool
}

func (r *reporter) run(pass *analysis.Pass) (any, error) {
	pkg, _ := pass.ResultOf[lowering].(*lowered)
	if pkg == nil {
		return nil, nil
	}
	out := newOutput(pass, r.options.Flat)
	if err := guard(func() error { return r.report(pass, pkg, out) }); err != nil {
		out.failure(err)
	}
	return nil, nil
}

func (r *reporter) report(pass *analysis.Pass, pkg *lowered, out *output) error {
	dir := filepath.Dir(pkg.files[0])
	s, err := r.settingsFor(dir)
	if err != nil {
		return err
	}
	result, err := r.check(pkg, s)
	if err != nil {
		return err
	}
	for _, problem := range result.Problems {
		if !s.Excludes(problem.Span.File) && !r.excludes(problem.Span.File) {
			out.problem(problem)
		}
	}
	findings, err := r.shown(pkg, s, result.Findings)
	if err != nil {
		return err
	}
	if len(findings) == 0 {
		return nil
	}
	// The findings stand even if their fixes fail.
	defer out.findings(findings)
	fix.Attach(findings,
		&fix.Package{Fset: pass.Fset, Files: pass.Files, Types: pass.Pkg, Info: pass.TypesInfo},
		fix.Env{
			Module:   fix.FindModule(dir),
			ReadFile: func(name string) ([]byte, error) { return readSource(pass, name) },
		})
	return nil
}

// settingsFor adds the flags and the driver's settings to those of the file.
// The driver's excluded paths start from another folder, so excludes has them.
func (r *reporter) settingsFor(dir string) (*settings.Settings, error) {
	file, err := settings.Find(dir)
	if err != nil {
		return nil, err
	}
	extra := r.options.Settings
	if extra == nil {
		extra = new(settings.Settings)
	}
	s := *file
	s.Strict = s.Strict || extra.Strict || r.strict
	s.IncludeTests = s.IncludeTests || extra.IncludeTests || r.includeTests
	s.IncludeGenerated = s.IncludeGenerated || extra.IncludeGenerated || r.includeGenerated
	s.Rules = map[string]settings.Level{}
	maps.Copy(s.Rules, file.Rules)
	maps.Copy(s.Rules, extra.Rules)
	s.Wrappers = slices.Concat(s.Wrappers, extra.Wrappers)
	s.RetryHelpers = slices.Concat(s.RetryHelpers, extra.RetryHelpers)
	s.RequeueFunctions = slices.Concat(s.RequeueFunctions, extra.RequeueFunctions)
	return &s, nil
}

func (r *reporter) excludes(file string) bool {
	return r.options.Settings != nil && r.options.Settings.Excludes(file)
}

func (r *reporter) check(pkg *lowered, s *settings.Settings) (check.Result, error) {
	var packages []*ir.Package
	for _, u := range pkg.units() {
		p, err := u.decode()
		if err != nil {
			return check.Result{}, err
		}
		packages = append(packages, p)
	}
	options := s.CheckOptions()
	options.Passes = r.passes
	return check.Package(packages[0], packages[1:], options), nil
}

// shown filters findings, and adds those about malformed ignore comments.
func (r *reporter) shown(pkg *lowered, s *settings.Settings, findings []finding.Finding) ([]finding.Finding, error) {
	comments := map[string][]ignore.Comment{}
	for _, u := range pkg.units() {
		for _, comment := range u.Comments {
			comments[comment.Span.File] = append(comments[comment.Span.File], comment)
		}
	}
	f := filter.New(filter.Options{
		Settings: func(string) (*settings.Settings, error) { return s, nil },
		Comments: func(file string) ([]ignore.Comment, bool) { return comments[file], true },
	})
	result, err := f.Apply(findings)
	if err != nil {
		return nil, err
	}
	malformed, err := f.Malformed(pkg.own.Path, pkg.files)
	if err != nil {
		return nil, err
	}
	shown := slices.DeleteFunc(append(result.Shown, malformed...), func(found finding.Finding) bool {
		return r.excludes(found.Span.File)
	})
	finding.Sort(shown)
	return shown, nil
}
