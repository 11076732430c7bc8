// Package graph sees one package and its first-party imports as a whole: who
// calls what, and where a value comes from.
//
// Every answer is given for a Frame, which is a function together with the chain
// of calls that led to it. A helper that takes a closure, an object or a client
// is therefore understood anew for each caller. Frames are made on demand, so
// code that has nothing to do with a write costs next to nothing.
package graph

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Program is the code that one package can see. It is not safe for concurrent use.
type Program struct {
	Home *ir.Package
	// Problems names the places at which a limit was reached.
	Problems []finding.Problem

	// Current is the function that was last looked at, for the report of a panic.
	Current *ir.Func

	tests    bool
	packages []*ir.Package
	byPath   map[string]*ir.Package
	declared map[kube.Symbol]kube.Model
	funcs    map[string]*ir.Func
	loose    map[*ir.Func]*Frame
	frames   int32

	summaries map[*ir.Func]*summary
	pending   []*summary
	kindBits  map[string]int
	lookups
	nesting int
	// traced counts the values that all queries visited, and queryStart those before the outermost running one.
	traced, queryStart int
}

// New returns the program of home. declared adds to the models of package kube.
// Functions in test files exist only if tests is set.
func New(home *ir.Package, imports []*ir.Package, declared map[kube.Symbol]kube.Model, tests bool) *Program {
	p := &Program{
		Home: home, tests: tests, declared: declared, packages: append([]*ir.Package{home}, imports...),
		byPath: map[string]*ir.Package{}, funcs: map[string]*ir.Func{},
		loose: map[*ir.Func]*Frame{}, summaries: map[*ir.Func]*summary{}, kindBits: map[string]int{},
		lookups: newLookups(),
	}
	slices.SortFunc(p.packages[1:], func(a, b *ir.Package) int { return strings.Compare(a.Path, b.Path) })
	for _, pkg := range slices.Backward(p.packages) {
		p.byPath[pkg.Path] = pkg
	}
	return p
}

// Sees reports whether fn is part of the program.
func (p *Program) Sees(fn *ir.Func) bool { return p.tests || !fn.Test }

// PackageOf returns the visible package that declares a function or type, or nil.
func (p *Program) PackageOf(name string) *ir.Package {
	name = strings.TrimLeft(name, "(*")
	for i := strings.LastIndexByte(name, '/') + 1; i < len(name); i++ {
		if name[i] == '.' {
			if pkg := p.byPath[name[:i]]; pkg != nil {
				return pkg
			}
		}
	}
	return nil
}

// ImportsOf returns the visible packages that pkg imports, directly or not.
func (p *Program) ImportsOf(pkg *ir.Package) []*ir.Package {
	found, seen := []*ir.Package{pkg}, map[*ir.Package]bool{nil: true}
	for i := 0; i < len(found); i++ {
		for _, path := range found[i].Imports {
			if next := p.byPath[path]; !seen[next] {
				found, seen[next] = append(found, next), true
			}
		}
	}
	return found[1:]
}

// Func returns the visible function with this ID, or nil.
func (p *Program) Func(id string) *ir.Func {
	fn, ok := p.funcs[id]
	if !ok {
		if pkg := p.PackageOf(id); pkg != nil {
			if fn = pkg.Index().Funcs[id]; fn != nil && !p.Sees(fn) {
				fn = nil
			}
		}
		p.funcs[id] = fn
	}
	return fn
}

// Model returns what is known of a library function.
func (p *Program) Model(s kube.Symbol) kube.Model {
	if model, ok := p.declared[s]; ok {
		return model
	}
	return kube.Lookup(s)
}
