package walk

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

type sort uint8

const (
	_ sort = iota // nothing is known
	// symbol is the value of at, or with a path in text, a place below it or that place's content.
	symbol
	null // nil, or a zero struct
	boolean
	integer
	positive // an integer above zero
	few      // a count of attempts that has not reached its limit
	literal  // a string
	murky    // depends on the error in a way that is not modelled
	// failure is a non-nil error. n is the class that errors.As finds, text the dynamic
	// type, head the next error in the chain, tail the payload, at the mask.
	failure
	message  // text made from the error
	status   // the error's metav1.Status, or the field of it named in text
	record   // tail with the field named in text set to head
	tuple    // head, then the rest in tail
	list     // a slice that holds head at index n, and perhaps a blank in tail
	matchers // the list of functions that at builds, or any one of them
	pointer  // the address of head
	function // at, with its bindings in head
	version  // the resourceVersion of head
	empty    // the result of the failed request
	blank    // something read from that result
)

type trait uint16

const (
	tracked trait = 1 << iota // stems from the request's error or result
	late                      // made after the request
	nonNil
	decided   // a constant that the error chose
	signal    // a decided constant that success does not give
	opaque    // a failure whose class is not known
	causeless // a failure that stands for the error but holds nothing of it
	timedOut
	terminal
	permanent
	aggregate
)

// Value is what is known of a run-time value. Values are interned, so pointers compare.
type Value struct {
	shape
	id uint64
}

type shape struct {
	sort       sort
	traits     trait
	n          int64
	text       string
	at         graph.Value
	head, tail *Value
}

func (v *Value) is(t trait) bool { return v != nil && v.traits&t != 0 }

// Machine holds what walks over one program share.
type Machine struct {
	prog    *graph.Program
	values  map[shape]*Value
	statics map[graph.Value]*Value

	unknown, null, yes, no, murky *Value
}

// NewMachine returns a machine for prog. It is not safe for concurrent use.
func NewMachine(prog *graph.Program) *Machine {
	m := &Machine{prog: prog, values: map[shape]*Value{}, statics: map[graph.Value]*Value{}}
	m.unknown, m.null, m.murky = m.make(shape{}), m.make(shape{sort: null}), m.make(shape{sort: murky})
	m.yes, m.no = m.make(shape{sort: boolean, n: 1}), m.make(shape{sort: boolean})
	return m
}

func (m *Machine) make(s shape) *Value {
	v := m.values[s]
	if v == nil {
		v = &Value{s, uint64(len(m.values) + 1)}
		m.values[s] = v
	}
	return v
}

func (m *Machine) with(v *Value, traits trait) *Value {
	if v.traits|traits == v.traits {
		return v
	}
	s := v.shape
	s.traits |= traits
	return m.make(s)
}

func (m *Machine) without(v *Value, traits trait) *Value {
	if !v.is(traits) {
		return v
	}
	s := v.shape
	s.traits &^= traits
	return m.make(s)
}

func (m *Machine) truth(holds bool, traits trait) *Value {
	if holds {
		return m.with(m.yes, traits)
	}
	return m.with(m.no, traits)
}

// fresh returns a value that at makes after the request. Only references and errors need an identity.
func (m *Machine) fresh(at graph.Value, t *ir.Type, path string) *Value {
	switch t.Kind {
	case ir.Pointer, ir.Interface, ir.Struct, ir.Bool:
		return m.make(shape{sort: symbol, traits: late, at: at, text: path})
	case ir.Tuple:
		parts := make([]*Value, len(t.Elems))
		for i, member := range t.Elems {
			parts[i] = m.fresh(at, member, "#"+strconv.Itoa(i))
		}
		return cmp.Or(m.tuple(parts), m.unknown)
	default:
		return m.unknown
	}
}

// below extends the path of a symbol.
func (m *Machine) below(v *Value, step string, traits trait) *Value {
	const longestPath = 200 // a loop may follow a linked list for ever
	if v.sort != symbol || len(v.text) > longestPath {
		return m.unknown
	}
	return m.make(shape{sort: symbol, traits: v.traits&late | traits, at: v.at, text: v.text + step})
}

func (m *Machine) tuple(parts []*Value) *Value {
	var rest *Value
	for _, part := range slices.Backward(parts) {
		rest = m.make(shape{sort: tuple, head: part, tail: rest})
	}
	return rest
}

// results packs what a call returns.
func (m *Machine) results(parts []*Value) *Value {
	switch len(parts) {
	case 0:
		return m.unknown
	case 1:
		return parts[0]
	}
	return m.tuple(parts)
}

func (m *Machine) member(v *Value, index int) *Value {
	for ; v != nil && v.sort == tuple; v, index = v.tail, index-1 {
		if index == 0 {
			return v.head
		}
	}
	return m.unknown
}

// field returns a field of a struct value. name is a path step such as ".Kind".
func (m *Machine) field(v *Value, name string) *Value {
	for v.sort == record {
		if v.text == name {
			return v.head
		}
		v = v.tail
	}
	switch v.sort {
	case null, blank:
		return v
	case empty:
		return m.make(shape{sort: blank, traits: tracked})
	case status:
		return m.make(shape{sort: status, traits: tracked, n: v.n, text: name})
	default:
		return m.unknown
	}
}

// typed turns the general zero and the fields of a Status into constants of type t.
func (m *Machine) typed(v *Value, t *ir.Type) *Value {
	switch class := kube.Class(v.n); {
	case v.sort == null && t.Kind == ir.Bool:
		return m.no
	case v.sort == null && t.Kind == ir.Int:
		return m.make(shape{sort: integer})
	case v.sort == null && t.Kind == ir.String:
		return m.make(shape{sort: literal})
	case v.sort == status && v.text == ".Code":
		return m.make(shape{sort: integer, traits: decided, n: class.Code(), text: v.text})
	case v.sort == status && v.text == ".Reason":
		return m.make(shape{sort: literal, traits: decided, n: v.n, text: class.String()})
	case v.sort == status && v.text == ".Message":
		return m.make(shape{sort: message, traits: tracked})
	case v.sort == status && t.Kind != ir.Struct:
		return m.murky
	}
	return v
}

func (m *Machine) constant(in *ir.Instr) *Value {
	switch {
	case in.Flags&ir.Zero != 0:
		return m.typed(m.null, in.Type)
	case in.Type.Kind == ir.Bool:
		return m.truth(in.Name == "true", 0)
	case in.Type.Kind == ir.String:
		return m.make(shape{sort: literal, text: in.Name})
	}
	if n, err := strconv.ParseInt(in.Name, 10, 64); err == nil && in.Type.Kind == ir.Int {
		return m.make(shape{sort: integer, n: n})
	}
	return m.unknown
}

func (v *Value) isConstant() bool {
	return v.sort == boolean || v.sort == integer || v.sort == literal || v.sort == null
}

func (v *Value) isNonNil() bool {
	return v.sort == failure || v.sort == function || v.sort == list || v.is(nonNil)
}

func (v *Value) isNil() bool { return v.sort == null || v.sort == empty && !v.is(nonNil) }

// isError reports whether v is the request's error, or what was made of it.
func (v *Value) isError() bool {
	return v.is(tracked) && (v.sort == failure || v.sort == message || v.sort == status)
}

// outranks reports whether v says more about the failure than other.
func (v *Value) outranks(other *Value) bool {
	rank := func(v *Value) int {
		switch {
		case v.isError() && !v.is(causeless) && v.sort == failure:
			return 4
		case v.isError() && !v.is(causeless):
			return 3
		case v.isError():
			return 2
		case v.isHollow():
			return 1
		}
		return 0
	}
	return rank(v) > rank(other)
}

func (v *Value) isHollow() bool { return v != nil && (v.sort == empty || v.sort == blank) }

func (v *Value) describe(class kube.Class) Error {
	if !v.isError() {
		return Error{}
	}
	e := Error{Present: true, Intact: v.sort == failure && kube.Class(v.n) == class, Causeless: v.is(causeless), Mask: v.at}
	for link := v; link != nil; link = link.head {
		if link.is(terminal) && link.tail != nil {
			e.Terminal = link.tail.at
		}
	}
	return e
}
