package errflow

import (
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Producers returns the requests whose errors errs may be. complete is false if one
// may also be an API error from somewhere else.
func Producers(errs ...graph.Value) (requests []graph.Value, complete bool) {
	complete = true
	seen := map[graph.Value]bool{}
	var visit func(v graph.Value)
	visitErrors := func(call graph.Value) {
		for operand := range call.Operands() {
			members := []graph.Value{operand}
			if operand.Type().Kind == ir.Slice {
				members, _ = graph.Elements(operand)
			}
			for _, member := range members {
				if member.Bare().Type().Error {
					visit(member)
				}
			}
		}
	}
	visit = func(v graph.Value) {
		origins := v.Origins()
		complete = complete && !origins.Open
		for _, origin := range origins.Values {
			if seen[origin] || origin.IsNil() {
				continue
			}
			seen[origin] = true
			call := origin.Producer()
			switch role := call.Model().Role; {
			case call.Request().Verb != kube.NoVerb:
				requests = append(requests, call)
			case role == kube.Flattens:
			case role == kube.Formats || role == kube.Wraps || role == kube.Ignores || role == kube.Causes || role == kube.Unwraps:
				visitErrors(call)
			default:
				complete = false
			}
		}
	}
	for _, err := range errs {
		visit(err)
	}
	return requests, complete
}

// Accepts reports whether the predicate that call runs, or gives to a retry, is true of an API error of this class, and whether that is known.
func (a *Analysis) Accepts(call graph.Value, class kube.Class) (accepts, known bool) {
	if call.Model().Host != nil {
		return a.machine.Retries(call, class)
	}
	return a.machine.Accepts(call, class)
}
