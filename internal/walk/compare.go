package walk

import (
	"cmp"
	"go/token"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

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
