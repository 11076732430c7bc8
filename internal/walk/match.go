package walk

import (
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Type assertions, errors.As and errors.Is on an error whose chain is known.

// match reports whether an error has a type, and returns it as that type.
func (w *walker) match(err *Value, t *ir.Type) (found *Value, known bool) {
	w.told |= 1 << kube.Timeout
	switch {
	case t.Name == "error":
		return err, true
	case t.Name == kube.Aggregate && err.is(aggregate), t.Name == kube.APIStatus && err.text == kube.StatusError:
		w.told = everyClass
		return err, true
	case t.Kind != ir.Interface && t.Name == err.text && t.Name != "":
		if t.Name == kube.StatusError {
			w.told = everyClass
		}
		if err.tail != nil {
			return err.tail, true
		}
		return err, true
	case t.Kind == ir.Interface && t.Name != kube.Aggregate && t.Name != kube.APIStatus:
		return nil, err.text == kube.StatusError && w.Class != kube.Timeout && t.Name != ""
	}
	return nil, !err.is(opaque)
}

func (w *walker) assert(s *state, at graph.Value, x *Value) *Value {
	if at.Instr().Flags&ir.CommaOK == 0 {
		if x.sort == failure {
			if found, _ := w.match(x, at.Type()); found != nil {
				return found
			}
		}
		return x
	}
	t := at.Type().Elem()
	switch {
	case x.sort == null:
		return w.tuple([]*Value{w.typed(w.null, t), w.no})
	case x.sort == empty && t.Object:
		return w.tuple([]*Value{x, w.yes})
	case x.sort != failure:
		return w.tuple([]*Value{x, w.fresh(at, at.Type().Elems[1], "")})
	}
	found, known := w.match(x, t)
	return w.matched(s, at, x, found, known)
}

// matched returns the pair that a type test of err yields.
func (w *walker) matched(s *state, at graph.Value, err, found *Value, known bool) *Value {
	switch {
	case found != nil:
		if err.is(tracked) && found.sort != failure {
			s.Verdict = at // one of the user's types, which may say that the failure is permanent
		}
		return w.tuple([]*Value{found, w.answer(err, true)})
	case known:
		return w.tuple([]*Value{w.null, w.answer(err, false)})
	}
	return w.tuple([]*Value{w.fresh(at, at.Type().Elem(), ""), w.unsure(err)})
}

// as searches the chain of err for a type.
func (w *walker) as(err *Value, t *ir.Type) (found *Value, known bool) {
	known = true
	for link := err; link != nil && link.sort == failure; link = link.head {
		found, sure := w.match(link, t)
		if found != nil {
			return found, true
		}
		if known = known && sure; link.is(aggregate) {
			break
		}
	}
	return nil, known
}

func sentinelName(v *Value) string {
	if v.tail == nil || v.tail.sort != symbol || v.tail.at.Valid() {
		return ""
	}
	return strings.TrimSuffix(v.tail.text, contentStep)
}

func (w *walker) sameError(x, y *Value) bool {
	w.told |= 1 << kube.Timeout
	a, b := sentinelName(x), sentinelName(y)
	switch {
	case x == y || a != "" && a == b:
		return true
	case x.is(timedOut) && kube.TimeoutSentinel(b), y.is(timedOut) && kube.TimeoutSentinel(a):
		return true
	}
	return kube.Class(x.n) == kube.Timeout && kube.TransportSentinel(b)
}

func (w *walker) is(err, target *Value) *Value {
	switch {
	case err.sort == null:
		return w.no
	case err.sort != failure || target.sort != failure || err.is(opaque):
		return w.unsure(err)
	}
	for link := err; link != nil && link.sort == failure; link = link.head {
		if w.sameError(link, target) || link.text != "" && link.text == target.text && link.text != kube.StatusError {
			return w.answer(err, true)
		}
		if link.text != "" && w.prog.Method(link.text, "Is") != nil {
			return w.unsure(err)
		}
	}
	return w.answer(err, false)
}
