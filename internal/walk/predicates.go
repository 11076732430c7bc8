package walk

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Accepts reports whether the predicate that a call runs is true of an API error, and whether that is known.
func (m *Machine) Accepts(call graph.Value, class kube.Class) (accepts, known bool) {
	w := m.newWalker(Scenario{Request: call, Class: class})
	s := &state{Marks: Marks{Holder: call}}
	for operand := range call.Operands() {
		if operand.Type().Error {
			w.set(s, operand, w.apiError())
		}
	}
	outcomes := w.call(s, call)
	known = len(outcomes) > 0 && !w.Exhausted
	for _, o := range outcomes {
		known = known && o.result.sort == boolean && !o.Has(Unsure)
		accepts = accepts || o.result.n == 1
	}
	return accepts, known
}

// Retries is Accepts for the predicate that a library's retry is given.
func (m *Machine) Retries(call graph.Value, class kube.Class) (accepts, known bool) {
	w := m.newWalker(Scenario{Request: call, Class: class})
	verdict := w.ask(&state{Marks: Marks{Holder: call}}, call, graph.RetryFilter(call), w.apiError())
	return verdict.n == 1, verdict.sort == boolean
}

// ask returns what a predicate says of an error.
func (w *walker) ask(s *state, call, predicate graph.Value, err *Value) *Value {
	fn := w.get(s, predicate)
	if fn.sort != function {
		fn = w.static(predicate.Only())
	}
	if model := w.modelOf(fn); model.Role == kube.Tests {
		return w.test(s, call, err, model.Class)
	}
	frames := w.callees(call, fn, nil)
	if fn.sort != function || len(frames) != 1 {
		return w.unsure(err)
	}
	verdict, after := w.unsure(err), s
	for i, e := range w.invoke(s.clone(), frames[0], fn, []*Value{err}) {
		result := e.results[0]
		if result.sort != boolean || i > 0 && result.n != verdict.n || e.Has(Unsure) && !s.Has(Unsure) {
			return w.unsure(err)
		}
		verdict, after = result, e.state
	}
	*s = *after
	return verdict
}

func (w *walker) askAll(s *state, call, predicates graph.Value, err *Value) *Value {
	verdict := w.answer(err, false)
	for predicate := range predicates.Args() {
		if one := w.ask(s, call, predicate, err); one.sort != boolean {
			verdict = one
		} else if one.n == 1 {
			return one
		}
	}
	return verdict
}

// test answers whether err is of a class.
func (w *walker) test(s *state, at graph.Value, err *Value, class kube.Class) *Value {
	switch {
	case err.sort == null:
		return w.no
	case err.sort != failure || err.is(opaque):
		return w.unsure(err)
	}
	holds := kube.Class(err.n) == class && class != kube.OtherClass
	if err.is(tracked) {
		w.told |= 1 << class
	}
	switch {
	case !err.is(tracked):
	case class == w.Class && !holds && w.Force.Valid() && liftTest(at) == w.Force:
		holds = true
		s.Flags |= SingledOut
	case class == w.Class:
		w.noteTest(s, at, Test{Masked: !holds, Mask: err.at})
	case class == kube.Conflict:
		s.Flags |= OtherThanConflict
	}
	return w.answer(err, holds)
}

// liftTest returns the call of the outermost predicate that at is part of.
func liftTest(at graph.Value) graph.Value {
	for f := at.Frame; f.Parent != nil && len(f.Fn.Results) == 1 && f.Fn.Results[0].Kind == ir.Bool && f.Dequeues() == (graph.Value{}); f = f.Parent {
		if f.Prog.Effects(f.Fn).Has(graph.Writes) {
			break
		}
		at = f.Call()
	}
	return at
}

func (w *walker) noteTest(s *state, at graph.Value, test Test) {
	test.At, test.Top, test.Late = liftTest(at), w.site, s.Has(SingledOut) || s.GaveUp != nil && !s.GaveUp.Items
	if w.detour.Valid() && !test.At.In(w.site.Frame).Valid() {
		test.At = liftTest(w.detour)
	}
	if !slices.Contains(w.Tests, test) {
		w.Tests = append(w.Tests, test)
	}
	if !test.Masked && (!s.Has(SingledOut) || s.Test.Model().Host != nil) {
		s.Flags |= SingledOut
		s.Test = test.At
	}
}

func (w *walker) answer(about *Value, holds bool) *Value {
	if about.is(tracked) {
		return w.truth(holds, decided|tracked)
	}
	return w.truth(holds, 0)
}

func (w *walker) unsure(about *Value) *Value {
	if about.is(tracked) || about.sort == murky {
		return w.murky
	}
	return w.unknown
}
