package control

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// interest says which registrations concern an entry point, and which calls do its work.
type interest struct {
	concerns func(registration graph.Value, handlers []*graph.Frame) bool
	works    func(call graph.Value) bool
}

// feeds is the interest of a worker: handlers that its own types set up or provide.
func feeds(owners []string) interest {
	return interest{
		concerns: func(registration graph.Value, handlers []*graph.Frame) bool {
			return len(owners) == 0 || usesOwner(registration.Frame.Fn, owners) ||
				slices.ContainsFunc(handlers, func(f *graph.Frame) bool { return usesOwner(f.Fn, owners) })
		},
		works: func(call graph.Value) bool { return call.Effects().Has(graph.Requeues) },
	}
}

func usesOwner(fn *ir.Func, owners []string) bool {
	return slices.Contains(owners, fn.Recv) || slices.ContainsFunc(fn.Instrs, func(in ir.Instr) bool {
		return in.Op == ir.Alloc && slices.Contains(owners, in.Type.Name)
	})
}

// runs is the interest of an event handler: update handlers that lead to the same write.
func runs(write graph.Value, top *graph.Frame) interest {
	onChain := map[*ir.Func]bool{}
	for site := range write.Chain() {
		if site.Frame.Depth <= top.Depth+2 {
			onChain[site.Frame.Fn] = true
		}
	}
	var leads func(call graph.Value, depth int) bool
	leads = func(call graph.Value, depth int) bool {
		return call.Site() == write.Site() || depth < 3 && slices.ContainsFunc(call.Targets().Frames, func(f *graph.Frame) bool {
			return onChain[f.Fn] || f.Prog.Effects(f.Fn).Has(graph.Writes) &&
				slices.ContainsFunc(slices.Collect(f.Calls()), func(inner graph.Value) bool { return leads(inner, depth+1) })
		})
	}
	return interest{
		concerns: func(_ graph.Value, handlers []*graph.Frame) bool {
			return slices.ContainsFunc(handlers, func(f *graph.Frame) bool { return f.Fn == top.Fn })
		},
		works: func(call graph.Value) bool { return leads(call, 0) },
	}
}

// informerWatches reads the event handlers that are registered with informers.
func informerWatches(calls []graph.Value, wanted interest) []watch {
	var watches []watch
	for _, call := range calls {
		if kube.WiringOf(call.Callee()) != kube.Handler {
			continue
		}
		handlers := handlersOf(call)
		all := slices.Concat(handlers["Add"], handlers["Update"], handlers["Delete"])
		if !wanted.concerns(call, all) {
			continue
		}
		w := watch{at: call, wiring: kube.Handler, kind: watchedKind(call, all), resync: resyncOf(call)}
		w.sieve = sieve{passes: kube.Filters, at: call, name: "a handler with no UpdateFunc"}
		if len(all) == 0 {
			w.sieve.passes = kube.UnknownSieve
		}
		for _, update := range handlers["Update"] {
			old := update.At(ir.Ref(update.Fn.Params - 2))
			found := handlerSieve(update, func(v graph.Value) bool { return v == old }, wanted.works, 0)
			if found.passes <= w.sieve.passes {
				w.sieve = found
			}
		}
		watches = append(watches, w)
	}
	return watches
}

// handlersOf returns the functions of a registration by event.
func handlersOf(call graph.Value) map[string][]*graph.Frame {
	handlers := map[string][]*graph.Frame{}
	var read func(handler graph.Value, depth int)
	read = func(handler graph.Value, depth int) {
		for _, event := range []string{"Add", "Update", "Delete"} {
			funcs, _ := graph.LiteralField(handler, event+"Func")
			for _, fn := range funcs {
				handlers[event] = append(handlers[event], fn.Funcs().Frames...)
			}
			if method := call.Frame.Prog.Method(handler.Bare().Type().Name, "On"+event); method != nil {
				handlers[event] = append(handlers[event], call.Frame.Prog.Loose(method))
			}
		}
		nested, _ := graph.LiteralField(handler, "Handler")
		for _, inner := range nested {
			if depth < maxSieveDepth {
				read(inner, depth+1)
			}
		}
	}
	for operand := range call.Operands() {
		if name := operand.Type().Short(); name == "ResourceEventHandler" || name == "InformerOptions" {
			read(operand, 0)
		}
	}
	return handlers
}

// watchedKind reads the kind off the informer's type, or off what the handlers assert.
func watchedKind(call graph.Value, handlers []*graph.Frame) string {
	for _, origin := range call.Operand(0).Origins().Values {
		source := origin.Producer()
		if !source.Valid() {
			continue
		}
		for operand := range source.Operands() {
			if kind := operand.ObjectKind(); operand.Type().Object && kube.Known(kind) {
				return kind
			}
		}
		if kind := informerType(source); kind != "" {
			return kind
		}
	}
	for _, f := range handlers {
		for assertion := range f.Instrs(ir.Assert) {
			if t := assertion.Type().Members()[0]; t.Object && kube.Known(t.Name) {
				return t.Name
			}
		}
	}
	return ""
}

// informerType reads the kind off the typed informer whose Informer method made origin.
func informerType(origin graph.Value) string {
	for site := range origin.Chain() {
		if kind, ok := strings.CutSuffix(site.Callee().Recv, "Informer"); ok && site.Callee().Name == "Informer" && kind != "Generic" && kind != "" {
			kind = strings.TrimPrefix(kind, "Typed")
			return "informer." + strings.ToUpper(kind[:1]) + kind[1:]
		}
	}
	return ""
}

// resyncOf finds the period of a handler, or else of the factory behind its informer.
func resyncOf(call graph.Value) Verdict {
	for operand := range call.Operands() {
		if operand.Type().Name == "time.Duration" {
			return periodVerdict(operand)
		}
	}
	verdict := Undecided
	call.Operand(0).Inputs(func(v graph.Value) graph.Step {
		if v.Op() != ir.CallOp || !strings.HasPrefix(v.Callee().Name, "New") || !strings.Contains(v.Callee().Name, "Informer") {
			return graph.Descend
		}
		for operand := range v.Operands() {
			if operand.Type().Name == "time.Duration" {
				verdict = periodVerdict(operand)
				return graph.Found
			}
		}
		return graph.Descend
	})
	return verdict
}

func periodVerdict(period graph.Value) Verdict {
	if period.Only().IsConst("0") {
		return Unhealed
	}
	return Resynced
}
