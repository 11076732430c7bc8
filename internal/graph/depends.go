package graph

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Step tells Inputs how to go on from a value.
type Step uint8

const (
	// Descend goes on to the value's own inputs.
	Descend Step = iota
	// Skip leaves them out.
	Skip
	// Found ends the search.
	Found
)

const maxInputs = 1500

// Inputs visits v and the values that it is computed from, until visit returns
// Found. It does not look into requests.
func (v Value) Inputs(visit func(Value) Step) bool {
	s := inputSearch{visit: visit}
	return s.search(v)
}

type inputSearch struct {
	visit func(Value) Step
	seen  visited
}

func (s *inputSearch) searchAll(values []Value) bool {
	return slices.ContainsFunc(values, s.search)
}

func (s *inputSearch) search(v Value) bool {
	if !v.Valid() || s.seen.n > maxInputs || !s.seen.add(v) {
		return false
	}
	if step := s.visit(v); step != Descend {
		return step == Found
	}
	switch v.Op() {
	case ir.Param:
		return s.searchAll(v.Supplied())
	case ir.FreeVar:
		return s.search(v.Bound())
	case ir.Alloc, ir.Make:
		return s.contents(v)
	case ir.Load, ir.Field:
		if origins := v.Origins(); len(origins.Values) != 1 || origins.Values[0] != v {
			for _, origin := range origins.Values {
				if origin == v && s.search(v.Arg(0)) || s.search(origin) {
					return true
				}
			}
			return false
		}
	case ir.CallOp:
		if v.Request().Verb != kube.NoVerb {
			return false
		}
		if frames := v.Targets().Direct(); len(frames) > 0 && !v.Copies() {
			return s.results(frames, -1)
		}
	case ir.Extract:
		if call := v.Producer(); call.Valid() && len(call.Targets().Direct()) > 0 {
			return s.visit(call) == Found || s.results(call.Targets().Direct(), int(v.Instr().Index))
		}
	default:
	}
	for arg := range v.Args() {
		if s.search(arg) {
			return true
		}
	}
	return false
}

// results searches what frames return. A truth value also depends on the branches that chose it.
func (s *inputSearch) results(frames []*Frame, index int) bool {
	for _, frame := range frames {
		for ret := range frame.Returns() {
			result := ret.Arg(max(index, 0))
			if s.search(result) {
				return true
			}
			if result.Type().Kind != ir.Bool {
				continue
			}
			for branch := range frame.Instrs(ir.If) {
				if s.search(branch.Arg(0)) {
					return true
				}
			}
		}
	}
	return false
}

// contents searches what is stored at or below an address, or in a container.
func (s *inputSearch) contents(holder Value) bool {
	for user := range holder.Users() {
		found := false
		switch user.Op() {
		case ir.Store:
			found = user.Arg(0) == holder && s.search(user.Arg(1))
		case ir.Put:
			found = user.Arg(0) == holder && (s.search(user.Arg(1)) || s.search(user.Arg(2)))
		case ir.FieldAddr, ir.Elem:
			found = user.Arg(0) == holder && s.contents(user)
		default:
		}
		if found {
			return true
		}
	}
	return false
}

// Equal reports whether a and b are plainly the same value: equal constants, one
// origin, or the same expression over such values.
func Equal(a, b Value) bool { return equal(a, b, 0) }

func equal(a, b Value, depth int) bool {
	const maxDepth = 8
	if only := a.Only(); only.Valid() {
		a = only
	}
	if only := b.Only(); only.Valid() {
		b = only
	}
	x, y := a.Instr(), b.Instr()
	switch {
	case !a.Valid() || !b.Valid() || depth > maxDepth:
		return false
	case a == b:
		return true
	case x.Op != y.Op || x.Name != y.Name || x.Index != y.Index || len(x.Args) != len(y.Args) || a.Callee() != b.Callee():
		return false
	case x.Op == ir.Alloc:
		first, _ := LiteralField(a, "Name")
		second, _ := LiteralField(b, "Name")
		return !x.Type.Object && len(first) == 1 && len(second) == 1 && equal(first[0], second[0], depth+1)
	case x.Op == ir.Param || x.Op == ir.FreeVar || x.Op == ir.Phi || x.Op == ir.Make || a.Request().Verb != kube.NoVerb:
		return false
	}
	for i := range x.Args {
		if !equal(a.Arg(i), b.Arg(i), depth+1) {
			return false
		}
	}
	return true
}
