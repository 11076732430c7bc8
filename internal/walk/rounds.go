package walk

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// A path that goes round a repeater of the request is followed until the next
// round reaches the request, or leaves without it. Either way it ends there.

// crossLoops notes an edge that goes round or leaves a loop. It reports whether the path goes on.
func (w *walker) crossLoops(s *state, f *graph.Frame, source, target int32) bool {
	for _, r := range w.Repeaters {
		if r.Loop == nil || r.At.Frame != f || !r.Loop.Blocks.Has(source) {
			continue
		}
		switch inside := r.Loop.Blocks.Has(target); {
		case target == r.Loop.Header && s.round == nil:
			s.round, w.Circled[r] = r, true
			if !r.Items && w.Periodic != nil && w.Periodic(r) {
				w.end(s, End{Stop: Again, Repeater: r})
				return false
			}
		case target == r.Loop.Header && s.round == r && !r.Items:
			w.end(s, End{Stop: Again, Repeater: r})
			return false
		case inside || s.round != r:
		case s.Has(attempted) && s.GaveUp != r:
			w.end(s, End{Stop: Again, Repeater: r})
			return false
		default:
			s.round = nil
			s.Flags &^= attempted
		}
	}
	return true
}

// counts reports whether cond is the limit of a retry loop.
func (w *walker) counts(cond graph.Value) bool {
	return slices.ContainsFunc(w.Repeaters, func(r *graph.Repeater) bool {
		return r.Loop != nil && r.At.Frame == cond.Frame && r.Holds(cond) && r.Limits(cond)
	})
}

// noteLimit sees a loop being left because its attempts or its time ran out.
func (w *walker) noteLimit(s *state, branch graph.Value, target int32) {
	for _, r := range w.Repeaters {
		if r.Loop != nil && !r.Items && r.At.Frame == branch.Frame && r.Loop.Blocks.Has(branch.Instr().Block) &&
			!r.Loop.Blocks.Has(target) && (s.round == nil || s.round == r) && r.Limits(branch.Arg(0)) {
			s.giveUp(r)
		}
	}
}

func (s *state) giveUp(r *graph.Repeater) {
	s.GaveUp = r
	s.Flags = s.Flags&^(Examined|Announced|FellThrough|Shrugged|shrugSettled) | justGaveUp
}

// arrive ends a path that has come round to the request.
func (w *walker) arrive(s *state) {
	w.dead = true
	if s.round == nil {
		return
	}
	if w.Taken.Valid() && !s.Has(sampled) && !s.round.Holds(w.Taken) {
		s.Flags |= Stale
	}
	w.end(s, End{Stop: Again, Repeater: s.round, Resent: true})
}

// reenter runs a frame of the chain in a later round.
func (w *walker) reenter(s *state, f *graph.Frame, callee *Value, args []*Value) []outcome {
	call := f.Call()
	if s.round != nil && (w.Class == kube.Success || s.round.Items) {
		w.end(s, End{Stop: Again, Repeater: s.round})
		return nil
	}
	if s.round == nil {
		w.end(s, End{Stop: Dequeued, At: call}) // round a loop that the scenario leaves out
		return nil
	}
	s.Flags |= attempted
	if f.Host != nil {
		callee, args = w.closureOf(s, f), nil
	}
	var outcomes []outcome
	depth := w.depth
	w.depth = -1 // the chain does not count against the depth of other calls
	for _, e := range w.invoke(s, f, callee, args) {
		result := w.results(e.results)
		if f.Host != nil {
			result = w.fresh(call, call.Type(), "")
		}
		outcomes = append(outcomes, outcome{e.state, result})
	}
	w.depth = depth
	return outcomes
}

// closureOf returns the function value that a library was given to run as f.
func (w *walker) closureOf(s *state, f *graph.Frame) *Value {
	for operand := range f.Call().Operands() {
		if v := w.get(s, operand); v.sort == function && v.at == f.Closure {
			return v
		}
	}
	return w.unknown
}

// returnToLibrary models the library that called f.
func (w *walker) returnToLibrary(f *graph.Frame, e exit) []path {
	call, err := f.Call(), w.null
	if i := ir.ErrorIndex(f.Fn.Results); i >= 0 {
		err = e.results[i]
	}
	var repeater *graph.Repeater
	for _, r := range w.Repeaters {
		if r.Attempt == f {
			repeater = r
		}
	}
	repeats := w.no
	if repeater != nil {
		repeats = w.repeats(f, e, err)
	}
	switch {
	case repeats.sort != boolean:
		if repeats.sort == murky {
			e.Flags |= Unsure
		}
		if f.Hosted(kube.Poll) && err.sort != failure {
			w.nextRound(e.clone(), f, repeater)
		}
	case repeats.n == 1:
		w.nextRound(e.clone(), f, repeater)
		if f.Hosted(kube.Timer) {
			return nil
		}
		e.giveUp(repeater)
		e.Holder = call
		if f.Hosted(kube.Poll) && w.Class != kube.Success {
			err = w.make(shape{sort: failure, traits: tracked | causeless | timedOut, at: call})
		} else if f.Hosted(kube.Poll) {
			return nil
		}
	}
	members := call.Type().Members()
	results := make([]*Value, len(members))
	for i, member := range members {
		switch {
		case member.Error:
			results[i] = w.without(err, permanent)
		case len(members) == len(e.results):
			results[i] = e.results[i]
		default:
			results[i] = w.unknown
		}
	}
	w.set(e.state, call, w.results(results))
	return []path{{e.state, f.Site + 1}}
}

// repeats reports whether the library runs f again after it has returned err.
func (w *walker) repeats(f *graph.Frame, e exit, err *Value) *Value {
	call := f.Call()
	switch style := f.Host.Style; {
	case style == kube.Timer:
		return w.yes
	case !style.Retries():
		return w.no
	case style == kube.Poll:
		if done := e.results[0]; err.sort == failure {
			return w.no
		} else if done.sort == boolean {
			return w.truth(done.n == 0, 0)
		} else if done.sort == murky {
			return done
		}
		return w.unknown
	case err.sort != failure || !err.is(tracked) || err.is(permanent):
		return w.no
	case style == kube.OnConflict:
		return w.test(e.state, call, err, kube.Conflict)
	}
	if filter := graph.RetryFilter(call); filter.Valid() {
		return w.ask(e.state, call, filter, err)
	}
	return w.yes
}

// recurse follows a function of the chain that calls itself.
func (w *walker) recurse(s *state, r *graph.Repeater, args []*Value) {
	ends := len(w.Ends)
	if s.round == nil && w.Periodic != nil && !w.Periodic(r) {
		s.round, s.branch = r, graph.Value{}
		s.leave(r.At.Frame, args)
		w.invoke(s.clone(), r.At.Frame, w.unknown, args)
	}
	if len(w.Ends) == ends {
		w.end(s, End{Stop: Again, Repeater: r})
	}
}

func (w *walker) nextRound(s *state, f *graph.Frame, r *graph.Repeater) {
	s.round, s.branch = r, graph.Value{}
	ends := len(w.Ends)
	var exits []exit
	if w.Periodic != nil && !w.Periodic(r) {
		exits = w.invoke(s.clone(), f, w.closureOf(s, f), nil)
	}
	for _, e := range exits {
		w.end(e.state, End{Stop: Again, Repeater: r})
	}
	if len(w.Ends) == ends {
		w.end(s, End{Stop: Again, Repeater: r})
	}
}
