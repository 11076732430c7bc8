package ir

import (
	"maps"
	"slices"

	"github.com/conflictlint/conflictlint/internal/kube"
)

// Site is an instruction of a function.
type Site struct {
	Func *Func
	Ref  Ref
}

// Instr returns the instruction.
func (s Site) Instr() *Instr { return &s.Func.Instrs[s.Ref] }

// Index holds the look-ups over one package that all its importers share.
type Index struct {
	Funcs map[string]*Func
	Named map[string]*Named
	// Having lists the types that have a method, by its name.
	Having map[string][]*Named
	// Calls lists the static calls by callee, and Invokes the others by method name.
	Calls, Invokes map[string][]Site
	// Mentions lists the Closure and FuncRef instructions by function.
	Mentions map[string][]Site
	// Places lists the addresses of fields and globals, by PlaceKey.
	Places map[string][]Site
	// Keys covers the keys of Having and of the four lists of sites.
	Keys Filter
}

// PlaceKey names the field or global whose address in is.
func PlaceKey(in *Instr) string {
	if in.Op == Global {
		return in.Name
	}
	return in.Owner + "#" + in.Name
}

// Requests reports whether any function of the package calls the API server.
func (p *Package) Requests() bool {
	p.requestsOnce.Do(func() {
		p.requests = slices.ContainsFunc(p.Funcs, func(fn *Func) bool {
			return slices.ContainsFunc(fn.Instrs, func(in Instr) bool {
				return in.Call != nil && in.Call.Request.Verb != kube.NoVerb && in.Call.Request.Client != kube.Lister
			})
		})
	})
	return p.requests
}

// Index builds the look-ups on first use.
func (p *Package) Index() *Index {
	p.indexOnce.Do(func() {
		x := &Index{
			Funcs: map[string]*Func{}, Named: map[string]*Named{}, Having: map[string][]*Named{},
			Calls: map[string][]Site{}, Invokes: map[string][]Site{}, Mentions: map[string][]Site{}, Places: map[string][]Site{},
		}
		for i := range p.Named {
			named := &p.Named[i]
			x.Named[named.Name] = named
			for _, m := range named.Methods {
				if m.Func != "" {
					x.Having[m.Name] = append(x.Having[m.Name], named)
				}
			}
		}
		for _, fn := range p.Funcs {
			x.add(fn)
		}
		keys := slices.Collect(maps.Keys(x.Having))
		for _, sites := range []map[string][]Site{x.Calls, x.Invokes, x.Mentions, x.Places} {
			keys = slices.AppendSeq(keys, maps.Keys(sites))
		}
		x.Keys = newFilter(keys)
		p.index = x
	})
	return p.index
}

func (x *Index) add(fn *Func) {
	x.Funcs[fn.ID] = fn
	for i := range fn.Instrs {
		in, site := &fn.Instrs[i], Site{fn, Ref(i)}
		switch {
		case in.Op == Closure || in.Op == FuncRef:
			x.Mentions[in.Name] = append(x.Mentions[in.Name], site)
		case in.Op == Global || in.Op == FieldAddr:
			key := PlaceKey(in)
			x.Places[key] = append(x.Places[key], site)
		case in.Call != nil && in.Call.Mode == Static:
			x.Calls[in.Name] = append(x.Calls[in.Name], site)
		case in.Call != nil && in.Call.Mode == Invoke:
			x.Invokes[in.Call.Callee.Name] = append(x.Invokes[in.Call.Callee.Name], site)
		}
	}
}
