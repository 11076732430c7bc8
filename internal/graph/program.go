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
	stores    map[string][]Value
	methods   map[methodKey][]*ir.Func
	callers   map[string][]Value
	nesting   int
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
		stores: map[string][]Value{}, methods: map[methodKey][]*ir.Func{}, callers: map[string][]Value{},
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

// find gathers the sites that pick selects from each package, in frames of no particular caller.
func (p *Program) find(packages []*ir.Package, pick func(*ir.Index) []ir.Site) []Value {
	var found []Value
	for _, pkg := range packages {
		for _, site := range pick(pkg.Index()) {
			if p.Sees(site.Func) {
				found = append(found, Value{p.Loose(site.Func), site.Ref})
			}
		}
	}
	return found
}

// Callers returns the static calls of the function with this ID.
func (p *Program) Callers(id string) []Value {
	calls, ok := p.callers[id]
	if !ok {
		calls = slices.Clip(p.find(p.packages, func(x *ir.Index) []ir.Site { return x.Calls[id] }))
		p.callers[id] = calls
	}
	return calls
}

// Invocations returns the calls of interface methods with this name.
func (p *Program) Invocations(name string) []Value {
	return p.find(p.packages, func(x *ir.Index) []ir.Site { return x.Invokes[name] })
}

// Mentions returns the places where fn is made a value.
func (p *Program) Mentions(fn *ir.Func) []Value {
	packages := p.packages
	if fn.Parent != "" {
		packages = []*ir.Package{p.byPath[fn.Package]}
	}
	return p.find(packages, func(x *ir.Index) []ir.Site { return x.Mentions[fn.ID] })
}

// Places returns every address taken of a field or global, named by ir.PlaceKey.
func (p *Program) Places(key string) []Value {
	return p.find(p.packages, func(x *ir.Index) []ir.Site { return x.Places[key] })
}

// Stores returns the Store instructions to a field or global, named by ir.PlaceKey.
func (p *Program) Stores(key string) []Value {
	stores, ok := p.stores[key]
	if !ok {
		for _, address := range p.Places(key) {
			stores = append(stores, address.StoresTo()...)
		}
		p.stores[key] = stores
	}
	return stores
}

// Method returns a method of a visible type, or nil.
func (p *Program) Method(typeName, name string) *ir.Func {
	if pkg := p.PackageOf(typeName); pkg != nil && pkg.Index().Named[typeName] != nil {
		for _, method := range pkg.Index().Named[typeName].Methods {
			if method.Name == name {
				return p.Func(method.Func)
			}
		}
	}
	return nil
}

type methodKey struct {
	iface *ir.Type
	name  string
}

// implementations returns the bodies of a method in every visible type that satisfies iface.
func (p *Program) implementations(iface *ir.Type, name string) []*ir.Func {
	key := methodKey{iface, name}
	found, ok := p.methods[key]
	if ok {
		return found
	}
	for _, pkg := range p.packages {
		for _, named := range pkg.Index().Having[name] {
			if (p.tests || !named.Test) && satisfies(named, iface) {
				if fn := p.Method(named.Name, name); fn != nil && !slices.Contains(found, fn) {
					found = append(found, fn)
				}
			}
		}
	}
	p.methods[key] = found
	return found
}

func satisfies(named *ir.Named, iface *ir.Type) bool {
	for _, want := range iface.Methods {
		if !slices.ContainsFunc(named.Methods, func(have ir.Method) bool {
			return have.Name == want.Name && (have.Signature == want.Signature || have.Signature == 0 || want.Signature == 0)
		}) {
			return false
		}
	}
	return true
}
