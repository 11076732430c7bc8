package driver

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
)

// reports keeps test files from affecting the verdict on other files: a unit
// that is built for a test speaks only of test files.
func (u *unit) reports(file string) bool {
	return u.Named && strings.HasSuffix(file, "_test.go") == (u.ForTest != "")
}

func (r *run) collect() *Result {
	result := &Result{Errors: r.errors(), Excluded: r.program.Excluded, Modules: r.modules()}
	byDir := map[string]*Package{}
	for _, u := range r.units {
		if u.failure != nil || len(u.Files) == 0 || !u.Named && u.crashes == nil {
			continue
		}
		p := byDir[u.Dir]
		if p == nil {
			p = &Package{Path: cmp.Or(u.ForTest, u.Path), Dir: u.Dir}
			byDir[u.Dir] = p
		}
		p.add(u)
	}
	writes := mergeWrites(r.units)
	for _, p := range byDir {
		slices.Sort(p.Files)
		p.Files = slices.Compact(p.Files)
		finding.Sort(p.Findings)
		p.Findings = slices.CompactFunc(p.Findings, func(a, b finding.Finding) bool {
			return a.Span == b.Span && a.Rule == b.Rule && a.Write == b.Write && a.Message == b.Message
		})
		slices.SortFunc(p.Problems, func(a, b finding.Problem) int {
			return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Message, b.Message))
		})
		p.Problems = slices.Compact(p.Problems)
		p.Writes = writes[p.Dir]
		result.Packages = append(result.Packages, *p)
	}
	slices.SortFunc(result.Packages, func(a, b Package) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Dir, b.Dir))
	})
	return result
}

func (p *Package) add(u *unit) {
	p.Problems = append(p.Problems, u.crashes...)
	for _, file := range u.Files {
		if u.reports(file) {
			p.Files = append(p.Files, file)
		}
	}
	for _, f := range u.result.Findings {
		if u.reports(f.Span.File) {
			p.Findings = append(p.Findings, f)
		}
	}
	for _, problem := range u.result.Problems {
		if u.reports(problem.Span.File) {
			p.Problems = append(p.Problems, problem)
		}
	}
}

func (r *run) modules() []Module {
	whole := map[load.Module]bool{}
	for _, u := range r.units {
		if u.Named && u.Module.Dir != "" {
			earlier, seen := whole[u.Module]
			whole[u.Module] = (earlier || !seen) && r.program.Whole[u.Module.Dir] && (u.failure == nil && !u.partial && u.crashes == nil || r.excluded(u))
		}
	}
	var modules []Module
	for _, m := range slices.SortedFunc(maps.Keys(whole), func(a, b load.Module) int { return cmp.Compare(a.Dir, b.Dir) }) {
		modules = append(modules, Module{m.Path, m.Dir, whole[m]})
	}
	return modules
}
