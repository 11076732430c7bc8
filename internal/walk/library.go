package walk

import (
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

func (w *walker) builtin(s *state, call graph.Value, args []*Value) *Value {
	switch call.Callee().Name {
	case "append":
		for _, want := range []trait{tracked, 0} {
			for _, arg := range args {
				if arg.sort == list && (want == 0 || s.carried(arg) != nil) {
					return w.make(shape{sort: list, traits: arg.traits, head: arg.head, tail: arg.tail})
				}
			}
		}
		if w.reacts(s, call) {
			return w.make(shape{sort: list, traits: decided, head: w.unknown}) // a list of what has failed
		}
	case "len":
		switch arg := args[0]; {
		case arg.sort == null:
			return w.make(shape{sort: integer})
		case arg.sort == matchers:
			return w.make(shape{sort: positive})
		case arg.isHollow():
			return arg
		case arg.sort == list || arg.sort == message:
			return w.make(shape{sort: positive, traits: (arg.traits | w.traitsOf(arg.head)) & (tracked | decided | signal)})
		}
	case "recover":
		return w.null
	}
	return w.unknown
}

func (w *walker) traitsOf(v *Value) trait {
	if v == nil {
		return 0
	}
	return v.traits
}

// library models a function of package kube's tables. It returns nil if the role says too little.
func (w *walker) library(s *state, call graph.Value, args []*Value, model kube.Model) *Value {
	if len(args) == 0 && model.Role != kube.Fatal {
		return nil
	}
	switch model.Role {
	case kube.Tests, kube.Reason, kube.Is, kube.As, kube.AsType, kube.Interrupted, kube.MatchesText:
		return w.inspect(s, call, args, model)
	case kube.Builds:
		w.told |= 1 << model.Class
		return w.make(shape{sort: failure, n: int64(model.Class), text: kube.StatusError, traits: w.traitsOf(s.carriedBy(args)) & tracked, at: call})
	case kube.Formats, kube.Flattens:
		w.mention(s, call, args)
		return w.newError(s, call, args, model.Role == kube.Formats)
	case kube.Ignores, kube.Wraps, kube.Joins, kube.Aggregates, kube.Reduces, kube.Unwraps, kube.Causes, kube.Terminal, kube.Permanent:
		w.mention(s, call, args)
		result := w.transform(s, call, args, model)
		if cause := s.carriedBy(args); model.Role == kube.Wraps && cause.isError() && !result.is(tracked) {
			// Another error is wrapped, and this one is only quoted.
			if result.sort == failure {
				return w.make(w.mask(call, cause))
			}
			s.Flags |= StoodIn
		}
		return result
	case kube.FiltersOut:
		return w.filterOut(s, call, args)
	case kube.Logs, kube.Records, kube.Answers, kube.Asserts:
		return w.report(s, call, args, model.Role)
	case kube.Fatal:
		w.die(s, call, s.carriedBy(args))
		w.dead = true
	case kube.Must:
		if args[0].sort == failure {
			w.die(s, call, s.carriedBy(args))
			w.dead = true
		}
	case kube.Alive:
		return w.null
	case kube.Dequeues:
		if w.onChain(call.Frame) {
			w.end(s, End{Stop: Dequeued, At: call})
			w.dead = true
		}
	case kube.CountsRequeues:
		return w.make(shape{sort: few})
	case kube.Keys, kube.SetsUID:
		w.refer(s, call, args, model.Role)
	default:
		return nil
	}
	return w.fresh(call, call.Type(), "")
}

func (w *walker) inspect(s *state, call graph.Value, args []*Value, model kube.Model) *Value {
	err := args[0]
	switch model.Role {
	case kube.Tests:
		return w.test(s, call, err, model.Class)
	case kube.Is:
		return w.is(err, args[1])
	case kube.MatchesText:
		return w.matchText(s, call, err, args[1])
	case kube.As, kube.AsType:
		return w.findType(s, call, args, model.Role == kube.AsType)
	default:
	}
	w.told = everyClass
	switch {
	case err.sort == null:
		return w.typed(w.null, call.Type())
	case err.sort != failure || err.is(opaque):
		return w.unsure(err)
	case model.Role == kube.Interrupted:
		return w.answer(err, err.is(timedOut))
	case !err.is(tracked):
		return w.unknown
	}
	return w.make(shape{sort: literal, traits: decided, n: err.n, text: kube.Class(err.n).String()})
}

func (w *walker) findType(s *state, call graph.Value, args []*Value, returned bool) *Value {
	err, want := args[0], call.Type().Elem()
	if !returned {
		want = call.Operand(1).Bare().Type().Elem()
	}
	found, known := w.as(err, want)
	pair := w.matched(s, call, err, found, known && (err.sort == failure || err.sort == null))
	if returned {
		return pair
	}
	if args[1].sort == symbol && (found != nil || !known) {
		w.put(s, args[1], w.member(pair, 0))
	}
	return w.member(pair, 1)
}

func (w *walker) matchText(s *state, call graph.Value, text, part *Value) *Value {
	if text.sort != message {
		return nil
	}
	w.told = everyClass
	switch {
	case part.sort != literal || text.is(causeless):
		return w.murky
	case !w.Class.Says(part.text):
		// The server's message for a 409 is known, but not what a webhook adds to another.
		return w.answer(text, false)
	}
	w.noteTest(s, call, Test{ByText: true})
	return w.answer(text, true)
}

func (w *walker) filterOut(s *state, call graph.Value, args []*Value) *Value {
	err := args[0]
	if err.sort != failure {
		return w.firstError(call, args)
	}
	member := err
	for member.is(aggregate) {
		member = member.head
	}
	switch verdict := w.askAll(s, call, call.Operand(1), member); {
	case verdict.sort != boolean:
		s.Flags |= Unsure
	case verdict.n == 1:
		return w.null
	}
	return err
}

// mention notes an empty result that reaches a message.
func (w *walker) mention(s *state, call graph.Value, args []*Value) {
	for _, arg := range args {
		if arg.sort == list && arg.tail != nil {
			arg = arg.tail
		}
		if arg.sort == blank || arg.sort == empty && call.Model().Role != kube.Asserts {
			w.use(s, call, InMessage, arg)
		}
	}
}

func (w *walker) report(s *state, call graph.Value, args []*Value, role kube.Role) *Value {
	if role == kube.Records && len(args) > 1 && args[1].sort == empty {
		w.use(s, call, Refers, args[1])
	}
	w.mention(s, call, args)
	carried := s.carriedBy(args)
	w.announce(s, call)
	if carried.isError() {
		s.noteCause(carried)
	}
	if carried.isError() || s.inBranch(call) {
		s.Flags |= Logged | Examined | map[kube.Role]Mark{kube.Answers: Answered, kube.Asserts: Asserted}[role]
	}
	if s.Has(Asserted) && !strings.HasPrefix(call.Callee().Name, "Log") {
		w.die(s, call, carried)
		w.dead = true
	}
	if carried.isError() && call.Type().Kind != ir.Tuple && !call.Type().Error {
		return w.make(shape{sort: message, traits: tracked}) // a logger that holds the error
	}
	return w.fresh(call, call.Type(), "")
}

// announce sees a log line that only a retry's giving up leads to.
func (w *walker) announce(s *state, call graph.Value) {
	switch {
	case w.Class == kube.Success:
		w.logs[call] = true
	case s.Has(justGaveUp) && w.Success != nil && !w.Success(w.site.Frame).logs[call]:
		s.Flags |= Announced
	}
}

func (w *walker) refer(s *state, call graph.Value, args []*Value, role kube.Role) {
	for i, arg := range args {
		if arg.sort == empty && (role == kube.Keys || i == 0) {
			w.use(s, call, Refers, arg)
		}
	}
	if role == kube.SetsUID {
		w.readUID(s, call, args[0])
	}
}
