package graph

import (
	"github.com/conflictlint/conflictlint/internal/ir"
)

// What struct literals, slices and maps hold, and which part of one a value is.

// LiteralField returns what the literals that v may be, or point to, put in a field.
// complete reports whether v can be nothing but those literals.
func LiteralField(v Value, name string) (values []Value, complete bool) {
	return literalField(v, name, &visited{})
}

func literalField(v Value, name string, seen *visited) (values []Value, complete bool) {
	origins := v.Origins()
	complete = !origins.Open
	for _, origin := range origins.Values {
		if origin.Op() == ir.Load {
			origin = origin.Arg(0)
		}
		if origin.IsNil() || !seen.add(origin) {
			continue
		}
		if origin.Op() == ir.Global && v.Frame.Prog.PackageOf(origin.Instr().Name) != nil {
			for _, place := range v.Frame.Prog.Places(origin.Instr().Name) {
				values = append(values, place.fieldStores(name)...)
			}
			continue
		}
		if origin.Op() != ir.Alloc {
			complete = false
			continue
		}
		for _, store := range origin.StoresTo() {
			if !store.Arg(1).IsNil() {
				inner, known := literalField(store.Arg(1), name, seen)
				values, complete = append(values, inner...), complete && known
			}
		}
		values = append(values, origin.fieldStores(name)...)
	}
	return values, complete
}

func (v Value) fieldStores(name string) []Value {
	var values []Value
	for user := range v.Users() {
		if user.Op() == ir.FieldAddr && user.Instr().Name == name {
			values = append(values, stored(user.StoresTo())...)
		}
	}
	return values
}

// FirstSpelling returns the first of the expressions, such as list.Items[i], that
// name the same element. go/ssa computes each of them anew.
func (v Value) FirstSpelling() Value {
	for other := range v.Arg(1).Users() {
		if spelledAlike(other, v) {
			return other
		}
	}
	return v
}

func spelledAlike(a, b Value) bool {
	x, y := a.Instr(), b.Instr()
	if a == b || x.Op != y.Op || x.Name != y.Name || x.Op != ir.Elem && x.Op != ir.Load && x.Op != ir.FieldAddr {
		return a == b
	}
	return spelledAlike(a.Arg(0), b.Arg(0)) && (x.Op != ir.Elem || spelledAlike(a.Arg(1), b.Arg(1)))
}

// Elements returns what a slice or map may hold, and whether that is all.
func Elements(container Value) (values []Value, complete bool) {
	var seen visited
	var collect func(v Value)
	complete = true
	collect = func(v Value) {
		if v.Op() == ir.Load && v.Arg(0).Op() == ir.FieldAddr && v.Type().Kind == ir.Map {
			for _, place := range v.Frame.Prog.Places(ir.PlaceKey(v.Arg(0).Instr())) {
				for load := range place.Users() {
					values = append(values, inserted(load)...)
				}
			}
		}
		origins := v.Origins()
		complete = complete && !origins.Open
		for _, origin := range origins.Values {
			switch {
			case !seen.add(origin) || origin.IsNil():
			case origin.Op() == ir.List:
				for arg := range origin.Args() {
					values = append(values, arg)
				}
			case origin.Builtin("append"):
				collect(origin.Arg(0))
				collect(origin.Arg(1))
			case origin.Op() == ir.Make:
				found := inserted(origin)
				values, complete = append(values, found...), complete && (len(found) > 0 || origin.Type().Kind == ir.Slice)
			case origin.Op() == ir.Load && origin.Type().Elem().Object && origin != container:
				values, complete = append(values, origin), false // the items of a list stand for each of them
			default:
				complete = false
			}
		}
	}
	collect(container.Bare())
	return values, complete
}

func inserted(container Value) []Value {
	var values []Value
	for user := range container.Users() {
		switch {
		case user.Op() == ir.Put && user.Arg(0) == container:
			values = append(values, user.Arg(2))
		case user.Op() == ir.Elem && container.Type().Kind == ir.Slice:
			values = append(values, stored(user.StoresTo())...)
		}
	}
	return values
}

// Root strips field selections, loads and indexing from v, down to an object or
// whatever else they start from. path holds the field names, without embedded ones.
func (v Value) Root() (root Value, path []string) {
	for {
		in := v.Instr()
		switch {
		case in.Type.Object && in.Op != ir.Box && in.Op != ir.Copy && (in.Op != ir.Load || in.Type.Kind != ir.Struct):
			return v, path
		case in.Op == ir.FieldAddr || in.Op == ir.Field:
			if in.Flags&ir.Embedded == 0 {
				path = append([]string{in.Name}, path...)
			}
		case in.Op == ir.Load && (in.Type.Object || v.Arg(0).Op() != ir.Alloc && v.Arg(0).Op() != ir.FreeVar):
		case in.Op == ir.Elem || in.Op == ir.Copy || in.Op == ir.Box:
		case in.Op == ir.Extract && v.Arg(0).Op() == ir.Elem:
		default:
			return v, path
		}
		v = v.Arg(0)
	}
}
