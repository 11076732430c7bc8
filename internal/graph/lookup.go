package graph

import (
	"iter"
	"slices"

	"github.com/conflictlint/conflictlint/internal/ir"
)

// lookups remembers the searches through all visible packages.
type lookups struct {
	// filters has an entry for each of Program.packages.
	filters []ir.Filter
	callers map[string][]Value
	places  map[string][]Value
	stores  map[string][]Value
	methods map[methodKey][]*ir.Func
	// crowds holds the functions that each stand-in stands for.
	crowds map[*ir.Func][]*ir.Func
}

func newLookups() lookups {
	return lookups{
		callers: map[string][]Value{}, places: map[string][]Value{}, stores: map[string][]Value{},
		methods: map[methodKey][]*ir.Func{}, crowds: map[*ir.Func][]*ir.Func{},
	}
}

// indexes yields the indexes that may have an entry for key.
func (p *Program) indexes(key string) iter.Seq[*ir.Index] {
	if p.filters == nil {
		for _, pkg := range p.packages {
			p.filters = append(p.filters, pkg.Index().Keys)
		}
	}
	return func(yield func(*ir.Index) bool) {
		probe := ir.ProbeOf(key)
		for i, filter := range p.filters {
			if filter.MayHold(probe) && !yield(p.packages[i].Index()) {
				return
			}
		}
	}
}

// find gathers the sites that one list of each index has for key.
func (p *Program) find(key string, list func(*ir.Index) map[string][]ir.Site) []Value {
	var found []Value
	for index := range p.indexes(key) {
		found = p.appendLoose(found, list(index)[key])
	}
	return slices.Clip(found)
}

// appendLoose adds sites in frames of no particular caller.
func (p *Program) appendLoose(values []Value, sites []ir.Site) []Value {
	for _, site := range sites {
		if p.Sees(site.Func) {
			values = append(values, Value{p.Loose(site.Func), site.Ref})
		}
	}
	return values
}

// Callers returns the static calls of the function with this ID.
func (p *Program) Callers(id string) []Value {
	calls, ok := p.callers[id]
	if !ok {
		calls = p.find(id, func(x *ir.Index) map[string][]ir.Site { return x.Calls })
		p.callers[id] = calls
	}
	return calls
}

// Invocations returns the calls of interface methods with this name.
func (p *Program) Invocations(name string) []Value {
	return p.find(name, func(x *ir.Index) map[string][]ir.Site { return x.Invokes })
}

// Mentions returns the places where fn is made a value.
func (p *Program) Mentions(fn *ir.Func) []Value {
	if fn.Parent != "" {
		return p.appendLoose(nil, p.byPath[fn.Package].Index().Mentions[fn.ID])
	}
	return p.find(fn.ID, func(x *ir.Index) map[string][]ir.Site { return x.Mentions })
}

// Places returns every address taken of a field or global, named by ir.PlaceKey.
func (p *Program) Places(key string) []Value {
	places, ok := p.places[key]
	if !ok {
		places = p.find(key, func(x *ir.Index) map[string][]ir.Site { return x.Places })
		p.places[key] = places
	}
	return places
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
		return p.methodOf(pkg.Index().Named[typeName], name)
	}
	return nil
}

func (p *Program) methodOf(named *ir.Named, name string) *ir.Func {
	for _, method := range named.Methods {
		if method.Name == name {
			return p.Func(method.Func)
		}
	}
	return nil
}

// methodKey tells interfaces apart by their methods, as each package has its own copy of a type.
type methodKey struct {
	methodSet uint64
	name      string
}

// maxImplementations keeps the cost of a call from growing with the number of types.
const maxImplementations = 32

// implementations returns the bodies of a method in every visible type that satisfies iface.
// For more than maxImplementations it returns one stand-in, which has no body and all their effects.
func (p *Program) implementations(iface *ir.Type, name string) []*ir.Func {
	key := methodKey{iface.MethodSet(), name}
	found, ok := p.methods[key]
	if ok {
		return found
	}
	seen := map[*ir.Func]bool{nil: true}
	for index := range p.indexes(name) {
		for _, named := range index.Having[name] {
			if (p.tests || !named.Test) && satisfies(named, iface) {
				if fn := p.methodOf(named, name); !seen[fn] {
					found, seen[fn] = append(found, fn), true
				}
			}
		}
	}
	if len(found) > maxImplementations {
		standIn := &ir.Func{Name: name}
		p.crowds[standIn], found = found, []*ir.Func{standIn}
	}
	p.methods[key] = slices.Clip(found)
	return p.methods[key]
}

func satisfies(named *ir.Named, iface *ir.Type) bool {
	return len(named.Methods) >= len(iface.Methods) && !slices.ContainsFunc(iface.Methods, func(want ir.Method) bool {
		return !slices.ContainsFunc(named.Methods, func(have ir.Method) bool {
			return (have.Signature == want.Signature || have.Signature == 0 || want.Signature == 0) && have.Name == want.Name
		})
	})
}
