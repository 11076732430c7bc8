package walk

import (
	"cmp"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// step runs an instruction that neither calls nor branches.
func (w *walker) step(s *state, at graph.Value) {
	switch at.Op() {
	case ir.Store:
		w.store(s, at)
	case ir.Put, ir.Send, ir.Select:
		for arg := range at.Args() {
			w.handOver(s, arg, w.get(s, arg))
			if carried := s.carried(w.get(s, arg)); at.Op() == ir.Put && carried != nil && carried.sort == message {
				s.Flags |= Logged | Examined
			} else {
				s.escape(carried)
			}
		}
		if at.Op() == ir.Put && at.Arg(2).Type().Object && w.Object.Valid() {
			s.Flags |= refreshed
		}
		if at.Op() != ir.Select && !inObject(at.Arg(0)) && at.Arg(0).Op() != ir.Make && w.reacts(s, at) {
			s.Flags |= Kept
		}
		w.set(s, at, w.fresh(at, at.Type(), ""))
	case ir.Defer, ir.Phi:
	default:
		w.set(s, at, w.compute(s, at))
	}
}

// reacts reports whether at is part of what the code does about the failure, other than going round again.
func (w *walker) reacts(s *state, at graph.Value) bool {
	return w.Class != kube.Success && s.round == nil && s.inBranch(at)
}

func (w *walker) compute(s *state, at graph.Value) *Value {
	in, x := at.Instr(), w.unknown
	if len(in.Args) > 0 && in.Op != ir.Load {
		x = w.get(s, at.Arg(0))
	}
	switch in.Op {
	case ir.Alloc:
		return w.allocate(s, at)
	case ir.Load:
		return w.load(s, at)
	case ir.FieldAddr:
		return w.fieldAddress(s, at, x)
	case ir.Field:
		if v := w.typed(w.field(x, "."+in.Name), in.Type); v != w.unknown {
			return v
		}
	case ir.Elem, ir.Next:
		return w.element(at, x)
	case ir.Copy:
		return x
	case ir.Box:
		return w.box(s, at, x)
	case ir.Assert:
		return w.assert(s, at, x)
	case ir.Extract:
		if x.sort == tuple {
			return w.member(x, int(in.Index))
		}
	case ir.Not:
		if x.sort == boolean {
			return w.truth(x.n == 0, x.traits)
		} else if x.sort == murky || x.isHollow() {
			return x
		}
		return w.unknown
	case ir.Binary:
		return w.binary(s, at, x, w.get(s, at.Arg(1)))
	case ir.List:
		return w.list(s, at)
	case ir.Closure:
		return w.make(shape{sort: function, at: at, head: w.tuple(w.getAll(s, at, in.Args))})
	default:
	}
	return w.fresh(at, in.Type, "")
}

func (w *walker) getAll(s *state, at graph.Value, refs []ir.Ref) []*Value {
	values := make([]*Value, len(refs))
	for i, ref := range refs {
		values[i] = w.get(s, at.Frame.At(ref))
	}
	return values
}

func (w *walker) fieldAddress(s *state, at graph.Value, base *Value) *Value {
	switch {
	case base.isHollow():
		return w.readHollow(s, at, base)
	case base.sort == status, base.sort == failure && base.text == kube.StatusError:
		return w.make(shape{sort: status, traits: base.traits & tracked, n: base.n, text: "." + at.Instr().Name})
	case base.sort != symbol:
		base = w.fresh(at, at.Type(), "")
	}
	return w.address(base, at.Instr())
}

func (w *walker) element(at graph.Value, container *Value) *Value {
	t := at.Type()
	switch {
	case container.isHollow() && t.Kind != ir.Tuple:
		return container
	case container.sort == blank && at.Op() == ir.Next:
		return w.tuple([]*Value{w.no, container, container})
	case container.sort == blank:
		return w.tuple([]*Value{container, container})
	case container.sort == matchers && at.Op() == ir.Elem:
		return w.make(shape{sort: pointer, head: container})
	case container.sort == list && at.Op() == ir.Elem && t.Kind == ir.Pointer:
		return w.make(shape{sort: pointer, head: container.head})
	}
	return w.fresh(at, t, "")
}

func (w *walker) list(s *state, at graph.Value) *Value {
	if at.Type().Elem().Kind == ir.Function {
		return w.static(at)
	}
	out := shape{sort: list}
	for i, v := range w.getAll(s, at, at.Instr().Args) {
		w.handOver(s, at.Arg(i), v)
		switch carried := s.carried(v); {
		case v.sort == null && at.Type().Elem().Error && w.reacts(s, at) && !s.Has(SingledOut) && w.predates(at.Arg(i)):
			s.Flags |= StoodIn
		case carried.isHollow():
			out.tail = carried
		case carried.outranks(out.head), v.sort == failure && out.head == nil:
			if out.head, out.n = v, int64(i); v.sort != failure {
				out.head = cmp.Or(carried, v)
			}
		}
	}
	if out.head == nil && out.tail == nil {
		return w.unknown
	}
	out.head = cmp.Or(out.head, w.unknown)
	return w.make(out)
}
