// Package fix turns findings into text edits.
//
// The evidence of a finding only says where to look. Each rewrite proves from
// the syntax and the types that it keeps its promises, and otherwise declines
// with a reason, which becomes the finding's advice. Rewrites edit text rather
// than print syntax trees, so that comments and layout survive.
package fix

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// Package is a first-party package, type-checked with function bodies and
// parsed with comments. Info needs Types, Defs, Uses, Selections, Implicits
// and Scopes.
type Package = syntax.Package

// Env is what a rewrite needs besides the package of its finding.
type Env struct {
	// Module holds the package. See FindModule.
	Module Module
	// ReadFile returns the bytes that were parsed, overlays included.
	ReadFile func(name string) ([]byte, error)
	// PackageOf returns the first-party package that holds a file, or nil. The
	// packages need not share a FileSet or types. A driver that cannot load
	// other packages leaves it nil.
	PackageOf func(file string) *Package
	// EditOthers lets a fix edit the packages that PackageOf returns. It is for
	// package apply, which takes one fix of a function at a time. Without it,
	// the fixes of one call of Attach can be applied blindly, all or any one.
	EditOthers bool
}

// proposal is a fix whose edits may still depend on the others of its file.
type proposal struct {
	finding *finding.Finding
	message string
	change  *syntax.Change
}

// Attach sets Fix or Advice on each of pkg's findings. The edits of a fix are
// sorted and do not overlap. Fixes that need the same import carry identical
// edits for it. Attach changes nothing but findings, and is safe for
// concurrent use.
func Attach(findings []finding.Finding, pkg *Package, env Env) {
	program := &syntax.Program{Home: pkg, ReadFile: env.ReadFile, PackageOf: env.PackageOf}
	var queue []*finding.Finding
	for i := range findings {
		queue = append(queue, &findings[i])
	}
	slices.SortStableFunc(queue, func(a, b *finding.Finding) int { return cmp.Compare(a.Tier, b.Tier) })
	var accepted []proposal
	claims := syntax.Claims{}
	for _, f := range queue {
		p, err := propose(f, program, env)
		if err == nil && !env.EditOthers && claims.Clash(p.change) {
			err = errors.New("another fix changes the same code; apply that one and run again")
		}
		if err == nil {
			err = p.attach(p.change, env.EditOthers)
		}
		if err != nil {
			f.Fix, f.Advice = nil, advice(f.Rule, err)
			continue
		}
		accepted = append(accepted, p)
		claims.Add(p.change)
	}
	if !env.EditOthers {
		joinEntangled(accepted)
	}
}

func (p proposal) attach(change *syntax.Change, whole bool) error {
	edits, err := change.Edits(whole)
	if err == nil {
		p.finding.Fix, p.finding.Advice = &finding.Fix{Message: p.message, Edits: edits}, ""
	}
	return err
}

// propose returns the first of the rule's rewrites that works, or the reason
// of the first that came close.
func propose(f *finding.Finding, program *syntax.Program, env Env) (proposal, error) {
	reason := errShape
	for _, rewrite := range rules[f.Rule].rewrites {
		p, err := try(rewrite, &rewriter{Editor: &syntax.Editor{}, finding: f, program: program, module: env.Module})
		if err == nil {
			err = mayEdit(p.change, program, env)
		}
		if err == nil {
			return p, nil
		}
		if errors.Is(reason, errShape) {
			reason = err
		}
	}
	if write := f.Write.Span; errors.Is(reason, errShape) && env.PackageOf == nil && write.Valid() && program.File(write.File) == nil {
		reason = elsewhere(fmt.Sprintf("%s:%d", filepath.Base(write.File), write.Line), f.Write.Package)
	}
	return proposal{}, reason
}

func try(rewrite rewrite, r *rewriter) (p proposal, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errInternal, cause)
		}
	}()
	message, err := rewrite(r)
	if err != nil {
		return proposal{}, err
	}
	change, err := r.Finish()
	if err != nil {
		return proposal{}, err
	}
	if missing := r.module.Unvendored(change.Imports()); len(missing) > 0 {
		r.notes = append(r.notes, "then run `go mod vendor` for "+strings.Join(missing, " and "))
	}
	return proposal{r.finding, strings.Join(append([]string{message}, r.notes...), "; "), change}, change.Check()
}

func mayEdit(change *syntax.Change, program *syntax.Program, env Env) error {
	for _, f := range change.Files() {
		name := filepath.Base(f.Name)
		switch {
		case ast.IsGenerated(f.AST):
			return fmt.Errorf("%s is generated", name)
		case env.Module.Vendor != "" && strings.HasPrefix(f.Name, env.Module.Vendor+string(filepath.Separator)):
			return fmt.Errorf("%s is vendored", name)
		case slices.ContainsFunc(f.AST.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }):
			return fmt.Errorf("%s uses cgo", name)
		case f.Package != program.Home && !env.EditOthers:
			return elsewhere(name, f.Types.Path())
		}
	}
	return nil
}

func elsewhere(place, pkg string) error {
	return fmt.Errorf("the change belongs in another package (%s of %s), which only `conflictlint -fix` edits", place, pkg)
}

// joinEntangled gives the fixes of a file the same edits where together they
// need other imports than each does alone, as when two remove the last two
// uses of one.
func joinEntangled(proposals []proposal) {
	byFile := map[*syntax.File][]proposal{}
	for _, p := range proposals {
		for _, f := range p.change.Files() {
			byFile[f] = append(byFile[f], p)
		}
	}
	var entangled []proposal
	for f, group := range byFile {
		var apart []finding.Edit
		for _, p := range group {
			apart = append(apart, p.finding.Fix.Edits...)
		}
		together, err := join(group).Edits(false)
		other := func(e finding.Edit) bool { return e.File != f.Name }
		apart, together = slices.DeleteFunc(syntax.Sorted(apart), other), slices.DeleteFunc(together, other)
		if err == nil && (len(apart) != len(together) || slices.ContainsFunc(apart, func(e finding.Edit) bool { return !slices.Contains(together, e) })) {
			entangled = append(entangled, group...)
		}
	}
	proposals = slices.DeleteFunc(proposals, func(p proposal) bool { return !slices.Contains(entangled, p) })
	for _, p := range proposals {
		if err := p.attach(join(proposals), false); err != nil {
			p.finding.Fix, p.finding.Advice = nil, advice(p.finding.Rule, err)
		}
	}
}

func join(proposals []proposal) *syntax.Change {
	var changes []*syntax.Change
	for _, p := range proposals {
		changes = append(changes, p.change)
	}
	return syntax.Join(changes)
}
