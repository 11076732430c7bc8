package ignoreconflict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// wrongTest reports IsConflict on a Create's error, and matching on an error's text.
func wrongTest(w *errflow.Write) *rules.Fault {
	if fault := conflictAfterCreate(w); fault != nil {
		return fault
	}
	for _, class := range w.Classes() {
		for _, test := range w.On(class).Tests {
			if test.ByText && !test.Late {
				fault := aboutTest(finding.Strict, test.At, "%s from %s is recognised by its text, which the API server does not promise to keep", class, w.Name())
				fault.At, fault.Decided = cmp.Or(test.At.In(test.Top.Frame), test.Top), test.Top
				return fault
			}
		}
	}
	return nil
}

func aboutTest(tier finding.Tier, test graph.Value, format string, args ...any) *rules.Fault {
	fault := &rules.Fault{Tier: tier, Message: fmt.Sprintf(format, args...), At: test, Decided: test}
	fault.Evidence.Test = test.Span()
	return fault
}

func conflictAfterCreate(w *errflow.Write) *rules.Fault {
	if w.Verb != kube.Create || w.Sent().Naming() == objflow.Unique {
		return nil
	}
	conflict, taken := w.On(kube.Conflict), w.On(kube.AlreadyExists)
	if len(conflict.Resends()) > 0 || taken.Any(walk.SingledOut|walk.Unsure) || conflict.Fate == finding.Requeued && taken.Fate == finding.Requeued {
		return nil
	}
	for _, test := range conflict.Tests {
		if test.Masked || test.ByText || test.At.Instr().Call == nil || test.At.Model().Host != nil {
			continue
		}
		requests, complete := errflow.Producers(testedError(test.At))
		if complete && !slices.ContainsFunc(requests, func(r graph.Value) bool { return r.Request().Verb != kube.Create }) {
			fault := aboutTest(finding.Default, test.At, "%s answers a taken name with AlreadyExists, which this test for Conflict does not match", w.Name())
			fault.At, fault.Decided = cmp.Or(test.At.In(test.Top.Frame), test.Top), test.Top
			return fault
		}
	}
	return nil
}

func testedError(call graph.Value) graph.Value {
	for operand := range call.Operands() {
		if operand.Type().Error {
			return operand
		}
	}
	return graph.Value{}
}

// wrongPredicates reports the tests for a 409 that the error cannot satisfy. They need no write.
func wrongPredicates(a *errflow.Analysis) []*rules.Fault {
	var faults []*rules.Fault
	for _, fn := range a.Prog.Home.Funcs {
		if !a.Prog.Sees(fn) || !a.Prog.Effects(fn).Has(graph.Reads|graph.Writes) {
			continue
		}
		for call := range a.Prog.Loose(fn).Calls() {
			if fault := impossibleTest(a, call); fault != nil {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// testOf returns the name of the predicate that call runs, or gives to a retry, and the errors that it is asked about.
func testOf(call graph.Value) (name string, errs []graph.Value) {
	if host := call.Model().Host; host != nil && host.Style.Retries() {
		filter := graph.RetryFilter(call).Only()
		if filter.Op() != ir.FuncRef {
			return "", nil
		}
		for _, attempt := range call.Targets().Frames {
			for ret := range attempt.Returns() {
				errs = append(errs, ret.Arg(ir.ErrorIndex(attempt.Fn.Results)))
			}
		}
		return ir.ShortName(filter.Instr().Name), errs
	}
	name, err := call.Callee().Name, testedError(call)
	if !err.Valid() || call.Type().Kind != ir.Bool || kube.NamedClass(name) == kube.Success && len(call.Targets().Direct()) == 0 {
		return "", nil
	}
	return name, []graph.Value{err}
}

func impossibleTest(a *errflow.Analysis, call graph.Value) *rules.Fault {
	name, errs := testOf(call)
	if len(errs) == 0 {
		return nil
	}
	named, err := kube.NamedClass(name), errs[0]
	requests, complete := errflow.Producers(errs...)
	if !complete || len(requests) == 0 {
		return nil
	}
	taken, known := a.Accepts(call, kube.AlreadyExists)
	conflict, alsoKnown := a.Accepts(call, kube.Conflict)
	makes := func(r graph.Value) bool { return r.Request().Verb == kube.Create || r.Request().Verb >= kube.Apply }
	// A predicate that is true of other errors too is no test for a 409.
	general := slices.ContainsFunc([]kube.Class{kube.NotFound, kube.Timeout, kube.Forbidden}, func(class kube.Class) bool {
		accepts, _ := a.Accepts(call, class)
		return accepts
	})
	if i := slices.IndexFunc(requests, func(r graph.Value) bool { return r.Request().Verb.Writes() }); i > 0 {
		requests[0], requests[i] = requests[i], requests[0]
	}
	var fault *rules.Fault
	switch {
	case !known || !alsoKnown || conflict || general || testedFor(a, call, err, requests):
		return nil
	case !taken && named != kube.Success && slices.ContainsFunc(requests, func(r graph.Value) bool { return r.Request().Verb.Writes() }):
		fault = aboutTest(finding.Default, call, "%s matches no error of the API server, so it never sees the %s from %s", name, named, errflow.NameOf(requests[0]))
	case taken && !slices.ContainsFunc(requests, makes) && !slices.ContainsFunc(requests, func(r graph.Value) bool { return r.Request().Verb == kube.Delete }):
		fault = aboutTest(finding.Default, call, "%s tests the error of %s, but only a Create fails with AlreadyExists, so it is never true", name, errflow.NameOf(requests[0]))
	default:
		return nil
	}
	fault.Request = requests[0]
	return fault
}

// testedFor reports whether the function also has a test that does match a 409 of these requests,
// beside which the impossible one does no harm.
func testedFor(a *errflow.Analysis, impossible, err graph.Value, requests []graph.Value) bool {
	for call := range impossible.Frame.Calls() {
		other := testedError(call)
		if call == impossible || call.Type().Kind != ir.Bool || !other.Valid() || !graph.Equal(other, err) && other != err {
			continue
		}
		for _, request := range requests {
			class := kube.Conflict
			if request.Request().Verb == kube.Create {
				class = kube.AlreadyExists
			}
			if accepts, _ := a.Accepts(call, class); accepts && request.Request().Verb.Writes() {
				return true
			}
		}
	}
	return false
}
