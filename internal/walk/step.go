package walk

import (
	"cmp"
	"go/token"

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

func (w *walker) binary(s *state, at graph.Value, x, y *Value) *Value {
	op := token.Token(at.Instr().Index)
	if op.Precedence() != token.EQL.Precedence() {
		for _, v := range []*Value{x, y} {
			if v.is(tracked) || v.sort == murky {
				return v
			}
		}
		if op == token.ADD && x.sort == integer && x.n == -1 && y.sort == integer {
			return w.make(shape{sort: integer, n: x.n + y.n}) // the first round of a range
		}
		if op == token.ADD && y.sort == integer && y.n > 0 && w.reacts(s, at) {
			return w.make(shape{sort: positive, traits: decided})
		}
		return w.unknown
	}
	if y.sort == positive || y.sort == few || x.isConstant() && !y.isConstant() {
		x, y, op = y, x, mirrored[op]
	}
	if x.sort == blank && y.isConstant() {
		w.use(s, at, Decides, nil)
		x = w.typed(w.null, at.Arg(0).Type())
	}
	traits := (x.traits | y.traits) & (decided | signal)
	if x.isError() || y.isError() || x.sort == positive && x.is(tracked) {
		traits |= decided | tracked
	}
	order, known := w.compare(x, y)
	switch {
	case known && (order == 0 || order != unequal || op == token.EQL || op == token.NEQ):
		w.noteComparison(s, at, x, y, order == 0)
		return w.truth(satisfied(op, order), traits)
	case x.sort == blank || y.sort == blank:
		return w.make(shape{sort: blank, traits: tracked})
	case x.sort == murky || y.sort == murky || traits != 0 && x.sort != few:
		return w.murky
	}
	return w.unknown
}

var mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

// unequal is the order of two values that differ but cannot be ranked.
const unequal = 2

func satisfied(op token.Token, order int) bool {
	switch op {
	case token.EQL:
		return order == 0
	case token.NEQ:
		return order != 0
	case token.LSS:
		return order < 0
	case token.LEQ:
		return order <= 0
	case token.GTR:
		return order > 0
	default:
		return order >= 0
	}
}

func (w *walker) compare(x, y *Value) (order int, known bool) {
	switch {
	case x.sort == few:
		return -1, true
	case x.sort == positive:
		return 1, y.sort == integer && y.n <= 0
	case x.sort == y.sort && (x.sort == integer || x.sort == boolean):
		return cmp.Compare(x.n, y.n), true
	case x.sort == literal && y.sort == literal:
		return cmp.Compare(x.text, y.text), true
	case x.sort == message && y.sort == literal && y.text == "":
		return 1, true
	case x.isNil() && y.isNil():
		return 0, true
	case x.isNonNil() && y.isNil(), x.isNil() && y.isNonNil():
		return unequal, true
	case x.sort == failure && y.sort == failure && !x.is(opaque) && !y.is(opaque):
		if w.sameError(x, y) {
			return 0, true
		}
		return unequal, true
	}
	return 0, false
}

// noteComparison sees a test of an API error's reason or status code.
func (w *walker) noteComparison(s *state, at graph.Value, x, y *Value, equal bool) {
	if y.is(decided) {
		x, y = y, x
	}
	isReason, isCode := x.sort == literal && x.n != 0, x.sort == integer && x.text == ".Code"
	switch {
	case !x.is(decided) || !isReason && !isCode:
	case equal:
		w.noteTest(s, at, Test{})
	case y.text == kube.Conflict.String() || y.n == kube.Conflict.Code():
		s.Flags |= OtherThanConflict
	}
}

// assume records what follows from cond being true or false.
func (w *walker) assume(s *state, cond graph.Value, holds bool) {
	if cond.Op() == ir.Not {
		w.assume(s, cond.Arg(0), !holds)
		return
	}
	if v := w.get(s, cond); v.sort == symbol && (v.is(late) || len(cond.Frame.Fn.Shape().Users[cond.Ref]) > 1) {
		w.refine(s, v, w.truth(holds, 0))
	}
	some := w.make(shape{sort: failure, traits: opaque})
	if holds && cond.Model().Role == kube.Tests {
		w.refine(s, w.get(s, cond.Operand(0).Bare()), some)
	}
	op := token.Token(cond.Instr().Index)
	if cond.Op() != ir.Binary || op != token.EQL && op != token.NEQ {
		return
	}
	subject := cond.Arg(0)
	if subject.IsNil() {
		subject = cond.Arg(1)
	} else if !cond.Arg(1).IsNil() {
		return
	}
	if !subject.Type().Error {
		return
	}
	if holds == (op == token.EQL) {
		some = w.null
	}
	w.refine(s, w.get(s, subject), some)
	// What a filter such as IgnoreNotFound lets through was an error before.
	if some.sort == failure && subject.Op() == ir.CallOp && len(subject.Instr().Args) == 1 && subject.Operand(0).Type().Error {
		w.refine(s, w.get(s, subject.Operand(0)), some)
	}
}
