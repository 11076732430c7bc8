package control

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// builderWatches reads the set-up of a controller-runtime controller.
func (ws *Watches) builderWatches(calls []graph.Value, owners []string) []watch {
	var watches []watch
	for _, binding := range calls {
		if kube.WiringOf(binding.Callee()) != kube.Binds || !binds(binding, owners) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(calls), func(call graph.Value) bool { return !belongs(call, binding) })
		shared := sieve{}
		for _, call := range own {
			if kube.WiringOf(call.Callee()) == kube.Filter {
				shared = shared.and(sieveOf(call.Operand(1), 0))
			}
		}
		for _, call := range own {
			if w, ok := ws.builderWatch(call); ok {
				if w.kind != "" || w.wiring != kube.Source {
					w.sieve = w.sieve.and(shared)
				}
				watches = append(watches, w)
			}
		}
		if escapes(binding) {
			watches = append(watches, watch{at: binding, sieve: sieve{passes: kube.UnknownSieve}})
		}
	}
	return watches
}

func binds(binding graph.Value, owners []string) bool {
	last := binding.Operand(len(binding.Instr().Args) - 1)
	return slices.Contains(owners, binding.Frame.Fn.Recv) || mentionsOwner(last, owners)
}

// belongs reports whether a call works on the builder or controller of binding.
func belongs(call, binding graph.Value) bool {
	if kube.WiringOf(call.Callee()) == kube.Handler {
		return false
	}
	return builderOf(call.Operand(0)).Site() == builderOf(binding).Site() ||
		call.Frame.Fn == binding.Frame.Fn && !builderOf(call.Operand(0)).Valid()
}

// builderOf returns the call that started a chain of builder calls, or made a controller.
func builderOf(v graph.Value) graph.Value {
	seen := map[graph.Value]bool{}
	for work := []graph.Value{v}; len(work) > 0; work = work[1:] {
		for _, origin := range work[0].Origins().Values {
			call := origin.Producer()
			switch {
			case !call.Valid() || seen[call]:
			case strings.HasSuffix(call.Callee().Recv, "Builder"):
				seen[call] = true
				work = append(work, call.Operand(0))
			default:
				return call
			}
		}
	}
	return graph.Value{}
}

// escapes reports whether the controller is kept or handed on, so that watches may be added elsewhere.
func escapes(binding graph.Value) bool {
	for result := range binding.Users() {
		if result.Op() != ir.Extract || result.Type().Error {
			continue
		}
		for user := range result.Users() {
			if kube.WiringOf(user.Callee()) == kube.NoWiring {
				return true
			}
		}
	}
	return false
}

func (ws *Watches) builderWatch(call graph.Value) (watch, bool) {
	w := watch{at: call, wiring: kube.WiringOf(call.Callee()), resync: Unhealed}
	if w.wiring < kube.Primary || w.wiring > kube.Source {
		return w, false
	}
	operands := slices.Collect(call.Operands())[1:]
	switch source := operands[0].Only(); {
	case operands[0].Type().Object:
		w.kind = operands[0].ObjectKind()
	case source.Callee().Name == "Kind" && kube.IsSourceLib(source.Callee().Package):
		w.kind = source.Operand(1).ObjectKind()
		operands = append(operands, slices.Collect(source.Operands())[2:]...)
	case source.Type().Short() == "Kind" && kube.IsSourceLib(source.Type().Name):
		if objects, _ := graph.LiteralField(source, "Type"); len(objects) == 1 {
			w.kind = objects[0].ObjectKind()
		}
	default:
		// A channel or a source of the user's may send any key at any time.
		return watch{at: call, wiring: kube.Source, kind: "", sieve: sieve{passes: kube.UnknownSieve}, resync: Resynced}, true
	}
	for _, operand := range operands[1:] {
		if operand.Type().Kind == ir.Slice {
			w.sieve = w.sieve.and(sieveOfAll(operand, 0))
		} else if handler := operand.Only(); !kube.IsHandlerLib(handler.Type().Name) && !kube.IsHandlerLib(handler.Callee().Package) {
			w.sieve = w.sieve.and(sieve{passes: kube.UnknownSieve})
		}
	}
	for _, key := range kube.SyncPeriods {
		if len(ws.prog.Stores(key)) > 0 {
			w.resync = Resynced
		}
	}
	return w, true
}

// handlerWatches stands for the watch behind a predicate or handler of controller-runtime.
// Only one that does its work for every update can heal anything.
func handlerWatches(entry Entry, at graph.Value) []watch {
	top := entry.Top
	if top.Host != nil {
		return []watch{{at: top.Call(), sieve: sieve{passes: kube.UnknownSieve}}}
	}
	for i := range top.Fn.Params {
		if event := top.At(ir.Ref(i)); strings.HasSuffix(event.Type().Name, "UpdateEvent") {
			work := at.In(top)
			return []watch{{at: work, sieve: handlerSieve(top, isOldOf(event), func(call graph.Value) bool { return call == work }, 0)}}
		}
	}
	return nil
}
