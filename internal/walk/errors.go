package walk

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
)

const inherited = tracked | opaque | causeless | timedOut | terminal | permanent

// wrap returns an error that keeps the chain of inner.
func (w *walker) wrap(inner *Value, traits trait) *Value {
	if inner.sort != failure || traits == 0 && inner.text == "" && inner.head != nil && !inner.is(aggregate) {
		return inner
	}
	return w.make(shape{sort: failure, traits: inner.traits&inherited | traits, n: inner.n, at: inner.at, head: w.shallow(inner)})
}

// shallow cuts a chain that a loop keeps adding to.
func (w *walker) shallow(v *Value) *Value {
	const longestChain = 4
	links := 0
	for link := v; link.head != nil; link = link.head {
		if links++; links == longestChain {
			return v.head
		}
	}
	return v
}

// mask returns an error in which the class of source can no longer be seen.
func (w *walker) mask(at graph.Value, source *Value) shape {
	if source.at.Valid() {
		at = source.at
	}
	return shape{sort: failure, traits: source.traits & (tracked | causeless), at: at}
}

// standIn makes an error that was built because of the failure stand for it.
func (w *walker) standIn(at graph.Value, v *Value) *Value {
	if w.Class == kube.Success || v.is(opaque) {
		return v
	}
	out := v.shape
	out.traits |= tracked | causeless
	if kube.Class(v.n) != w.Class && !out.at.Valid() {
		out.at = at
	}
	return w.make(out)
}

// box turns a value of one of the user's error types into a failure.
func (w *walker) box(s *state, at graph.Value, payload *Value) *Value {
	t := at.Arg(0).Type()
	if !t.Error || payload.sort == failure {
		return payload
	}
	out := shape{sort: failure}
	switch cause := s.carried(payload); {
	case !cause.isError():
		if t.Unwraps && w.prog.PackageOf(t.Name) == nil {
			out.traits = opaque
		}
	case t.Unwraps && cause.sort == failure:
		out = w.wrap(cause, tracked).shape
	default:
		out = w.mask(at, cause)
		if source := at.Arg(0); cause.sort == failure && !cause.at.Valid() {
			out.at = source
		}
	}
	out.text, out.tail = t.Name, payload
	return w.make(out)
}

var verbPattern = regexp.MustCompile(`%[-+# 0-9.*]*(?:\[(\d+)\])?[0-9.]*([a-zA-Z%])`)

// wrapsArgument reports whether a format has %w for an argument.
func wrapsArgument(format string, index int) bool {
	next := 0
	for _, verb := range verbPattern.FindAllStringSubmatch(format, -1) {
		if n, err := strconv.Atoi(verb[1]); err == nil {
			next = n - 1
		}
		if verb[2] == "%" {
			continue
		}
		next += strings.Count(verb[0], "*")
		if next == index && verb[2] == "w" {
			return true
		}
		next++
	}
	return false
}

// newError models the functions that make an error from a message.
func (w *walker) newError(s *state, call graph.Value, args []*Value, formats bool) *Value {
	last := args[len(args)-1]
	if formats && last.sort == list && last.head.sort == failure && len(args) > 1 {
		format := args[len(args)-2]
		if format.sort != literal {
			return w.with(w.wrap(last.head, 0), opaque)
		}
		if wrapsArgument(format.text, int(last.n)) {
			return w.wrap(last.head, 0)
		}
	}
	if cause := s.carriedBy(args); cause.isError() {
		return w.make(w.mask(call, cause))
	}
	if formats && len(args) > 1 && strings.Contains(args[len(args)-2].text, "%w") {
		return w.make(shape{sort: failure, traits: opaque})
	}
	return w.make(shape{sort: failure, at: call})
}

// firstError returns the error among a wrapper's arguments: the tracked one if there is one.
func (w *walker) firstError(call graph.Value, args []*Value) *Value {
	found := w.null
	for i, arg := range args {
		t := call.Operand(i).Type()
		if !t.Error && !t.Elem().Error {
			continue
		}
		if arg.sort == list {
			arg = arg.head
		}
		if arg.is(tracked) || found.sort == null || found.sort != failure && arg.sort == failure {
			found = arg
		}
		if found.is(tracked) {
			break
		}
	}
	if found.sort != null && found.sort != failure && found.sort != murky {
		return w.fresh(call, call.Type(), "")
	}
	return found
}

// transform models the functions that make one error from another.
func (w *walker) transform(s *state, call graph.Value, args []*Value, model kube.Model) *Value {
	err := w.firstError(call, args)
	if err.sort != failure {
		return err
	}
	switch model.Role {
	case kube.Ignores:
		switch holds := w.test(s, call, err, model.Class); {
		case holds.sort != boolean:
			return w.fresh(call, call.Type(), "")
		case holds.n == 1:
			s.Flags |= Examined
			return w.null
		}
		return err
	case kube.Aggregates:
		out := w.mask(call, err)
		out.traits, out.head = out.traits|aggregate|err.traits&opaque, w.shallow(err)
		if err.is(aggregate) {
			return err
		}
		return w.make(out)
	case kube.Reduces:
		if err.is(aggregate) {
			return err.head
		}
		return err
	case kube.Unwraps, kube.Causes:
		for again := true; again && err.head != nil && !err.is(aggregate); again = model.Role == kube.Causes {
			err = err.head
		}
		return err
	case kube.Terminal:
		w.Terminals = append(w.Terminals, call)
		out := w.wrap(err, terminal).shape
		out.tail = w.symbol(call)
		return w.make(out)
	case kube.Permanent:
		return w.wrap(err, permanent)
	default:
		return w.wrap(err, 0)
	}
}

// errorMethod models a method call on a failure. It returns nil if the method must be followed.
func (w *walker) errorMethod(call graph.Value, err *Value) *Value {
	switch name := call.Callee().Name; {
	case name == "Error" && err.is(tracked):
		text := w.mask(call, err)
		text.sort = message
		return w.make(text)
	case name == "Error":
		return w.unknown
	case name == "Status" && err.text == kube.StatusError:
		return w.make(shape{sort: status, traits: err.traits & tracked, n: err.n})
	case name == "Errors" && err.is(aggregate):
		return w.make(shape{sort: list, head: err.head})
	case name == "Unwrap" && err.head != nil && call.Type().Error:
		return err.head
	}
	return nil
}
