package walk

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// A walk starts in the middle of a program. This file gives values to what ran before.

const (
	versionField = ".ResourceVersion"
	contentStep  = "*"
)

// static returns the value that v got before the request.
func (m *Machine) static(v graph.Value) *Value {
	if !v.Valid() {
		return m.unknown
	}
	known := m.statics[v]
	if known == nil {
		m.statics[v] = m.symbol(v) // what a cycle sees
		known = m.evaluate(v)
		m.statics[v] = known
	}
	return known
}

func (m *Machine) symbol(v graph.Value) *Value { return m.make(shape{sort: symbol, at: v}) }

func (m *Machine) evaluate(v graph.Value) *Value {
	switch in := v.Instr(); in.Op {
	case ir.Const:
		return m.constant(in)
	case ir.Global:
		return m.make(shape{sort: symbol, traits: nonNil, text: in.Name})
	case ir.Alloc:
		return m.with(m.symbol(v), nonNil)
	case ir.FuncRef, ir.Closure:
		return m.make(shape{sort: function, at: v})
	case ir.List:
		if in.Type.Elem().Kind == ir.Function {
			return m.make(shape{sort: matchers, at: v})
		}
	case ir.Param:
		if args := v.Supplied(); v.Frame.Parent != nil && len(args) == 1 {
			return m.static(args[0])
		}
	case ir.FreeVar:
		return m.static(v.Bound())
	case ir.Box:
		if v.Arg(0).Type().Error {
			return m.make(shape{sort: failure, traits: opaque})
		}
		return m.static(v.Arg(0))
	case ir.Copy, ir.Assert:
		if in.Flags&ir.CommaOK == 0 {
			return m.static(v.Arg(0))
		}
	case ir.Extract:
		if in.Index == 0 && v.Arg(0).Op() == ir.Assert {
			return m.static(v.Arg(0).Arg(0))
		}
	case ir.FieldAddr:
		return m.address(m.static(v.Arg(0)), in)
	case ir.Load:
		return m.initial(m.static(v.Arg(0)), in.Type, v)
	case ir.CallOp:
		if in.Type.Error && alwaysFails(v) {
			return m.make(shape{sort: failure, traits: opaque})
		}
	default:
	}
	return m.symbol(v)
}

// alwaysFails reports whether a call makes a new error on every path.
func alwaysFails(call graph.Value) bool {
	origins := call.Boxes()
	return !origins.Open && len(origins.Values) > 0 && !slices.ContainsFunc(origins.Values, func(origin graph.Value) bool {
		role := origin.Model().Role
		return origin.Op() != ir.Box && role != kube.Formats && role != kube.Flattens && role != kube.Builds
	})
}

// address returns the address of a field. An object's metadata counts as the object.
func (m *Machine) address(base *Value, field *ir.Instr) *Value {
	if field.Flags&ir.Embedded != 0 && field.Name == "ObjectMeta" {
		return base
	}
	return m.below(base, "."+field.Name, nonNil)
}

// initial returns what an address held at the given point before the request.
func (m *Machine) initial(address *Value, t *ir.Type, at graph.Value) *Value {
	if address.sort != symbol {
		return m.unknown
	}
	content := m.below(address, contentStep, 0)
	if !address.at.Valid() && t.Error {
		return m.make(shape{sort: failure, tail: content}) // a sentinel
	}
	if !address.at.Valid() && t.Kind == ir.Struct {
		return m.global(address.text, content)
	}
	cell := address.at
	if address.is(late) || cell.Op() != ir.Alloc || cell.Type().Object {
		return content
	}
	if address.text == "" && t.Kind != ir.Struct {
		return m.held(cell, t, at, content)
	}
	whole := m.structure(cell, at)
	if address.text == "" {
		return whole
	}
	if part := m.typed(m.field(whole, address.text), t); part != m.unknown && (t.Kind != ir.Pointer || cell.Type().Elem().Name == "") {
		return part
	}
	return content
}

// global returns the value of a package-level struct that is never assigned, which is zero.
func (m *Machine) global(name string, otherwise *Value) *Value {
	if m.prog.PackageOf(name) == nil {
		return otherwise
	}
	for _, place := range m.prog.Places(name) {
		for user := range place.Users() {
			if user.Op() != ir.Load && (user.Op() != ir.Store || !user.Arg(1).IsNil()) {
				return otherwise
			}
		}
	}
	return m.null
}

func (m *Machine) held(cell graph.Value, t *ir.Type, at graph.Value, otherwise *Value) *Value {
	switch contents := graph.Content(cell, at, false); {
	case contents.Shared && !t.Error:
	case len(contents.Stores) == 0 && contents.Zero:
		return m.typed(m.null, t)
	case len(contents.Stores) == 1 && !contents.Zero:
		return m.static(contents.Stores[0].Arg(1))
	}
	return otherwise
}

// structure returns the value of a local struct, field by field, as long as it stays local.
func (m *Machine) structure(cell, at graph.Value) *Value {
	whole := m.null
	switch contents := graph.Content(cell, at, false); {
	case len(contents.Stores) == 1 && !contents.Zero:
		whole = m.static(contents.Stores[0].Arg(1))
	case len(contents.Stores) > 0:
		whole = m.unknown
	}
	for user := range cell.Users() {
		switch user.Op() {
		case ir.Load, ir.Store:
		case ir.Closure:
			if cell.Type().Name != kube.Result {
				return m.unknown
			}
		case ir.FieldAddr:
			for _, store := range user.StoresTo() {
				name := "." + user.Instr().Name
				if !graph.Reaches(store, at) {
					continue
				}
				value := m.unknown
				if graph.Dominates(store, at) {
					value = m.static(store.Arg(1))
				}
				whole = m.make(shape{sort: record, text: name, head: value, tail: whole})
			}
		default:
			return m.unknown
		}
	}
	return whole
}

// firstVersion returns the object whose resourceVersion object had before the request.
func (m *Machine) firstVersion(object *Value) *Value {
	for object.sort == symbol && !object.is(late) && object.text == "" && object.at.Copies() {
		object = m.static(object.at.Operand(0))
	}
	return m.without(object, nonNil)
}
