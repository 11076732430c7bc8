package control

import (
	"maps"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// sieve says which updates get through, and what stops the others.
type sieve struct {
	passes kube.Sieve
	at     graph.Value
	name   string
}

func (s sieve) and(o sieve) sieve {
	if o.passes > s.passes {
		return o
	}
	return s
}

func (s sieve) or(o sieve) sieve {
	if o.passes < s.passes {
		return o
	}
	return s
}

const maxSieveDepth = 6

func sieveOfAll(list graph.Value, depth int) sieve {
	members, complete := graph.Elements(list)
	all := sieve{}
	if !complete {
		all.passes = kube.UnknownSieve
	}
	for _, member := range members {
		all = all.and(sieveOf(member, depth+1))
	}
	return all
}

// sieveOf judges a predicate, or a builder option that may hold some. Of several candidates the most open counts.
func sieveOf(predicate graph.Value, depth int) sieve {
	origins := predicate.Boxes()
	if origins.Open || len(origins.Values) == 0 || depth > maxSieveDepth {
		return sieve{passes: kube.UnknownSieve}
	}
	best := sieve{passes: kube.Filters + 1}
	for _, origin := range origins.Values {
		at := origin
		if origin.Op() == ir.Box {
			origin = origin.Arg(0)
		}
		found := sieveOfValue(origin, depth)
		if !found.at.Valid() {
			found.at = at
			for user := range at.Users() {
				for at = user; at.Op() == ir.List && len(at.Frame.Fn.Shape().Users[at.Ref]) > 0; {
					at = at.Frame.At(at.Frame.Fn.Shape().Users[at.Ref][0])
				}
				found.at = at
			}
		}
		best = best.or(found)
	}
	return best
}

func sieveOfValue(v graph.Value, depth int) sieve {
	t := v.Type()
	if only := v.Only(); only.Op() == ir.CallOp || only.Producer().Valid() {
		v = only.Producer()
	}
	callee := v.Callee()
	switch name := callee.Package + "." + callee.Name; {
	case callee.Name == "WithPredicates", kube.IsPredicateLib(name) && callee.Name == "And":
		return sieveOfAll(v.Operand(0), depth)
	case kube.IsPredicateLib(name) && callee.Name == "Or":
		members, complete := graph.Elements(v.Operand(0))
		best := sieve{passes: kube.UnknownSieve}
		for i, member := range members {
			if i == 0 && complete {
				best = sieveOf(member, depth+1)
			}
			best = best.or(sieveOf(member, depth+1))
		}
		return best
	case kube.IsPredicateLib(name):
		return sieve{passes: kube.SieveOf(name), name: callee.Name}
	case kube.IsPredicateLib(t.Name) && strings.HasSuffix(t.Name, "Funcs"):
		return sieveOfFuncs(v)
	case kube.IsPredicateLib(t.Name):
		return sieve{passes: kube.SieveOf(t.Name), name: strings.TrimPrefix(t.Short(), "Typed")}
	case strings.Contains(t.Name, "/pkg/builder."):
		return sieve{}
	}
	if update := v.Frame.Prog.Method(t.Name, "Update"); update != nil {
		return sieveOfFunc(v.Frame.Prog.Loose(update), t.Short())
	}
	return sieve{passes: kube.UnknownSieve}
}

func sieveOfFuncs(literal graph.Value) sieve {
	funcs, complete := graph.LiteralField(literal, "UpdateFunc")
	if !complete || len(funcs) > 1 {
		return sieve{passes: kube.UnknownSieve}
	}
	if len(funcs) == 0 {
		return sieve{}
	}
	if targets := funcs[0].Funcs(); !targets.Open && len(targets.Frames) == 1 {
		return sieveOfFunc(targets.Frames[0], "UpdateFunc")
	}
	return sieve{passes: kube.UnknownSieve}
}

// sieveOfFunc judges a predicate's Update. One that looks only at the new object chooses objects, not changes.
func sieveOfFunc(f *graph.Frame, name string) sieve {
	isOld := isOldOf(f.At(ir.Ref(f.Fn.Params - 1)))
	verdict, accepts, refuses := sieve{at: f.At(f.Fn.Blocks[0].End - 1), name: name}, false, false
	for ret := range f.Returns() {
		verdict.at = ret
		origins := ret.Arg(0).Origins().Values
		accepts = accepts || slices.ContainsFunc(origins, func(v graph.Value) bool { return !v.IsConst("false") })
		refuses = refuses || slices.ContainsFunc(origins, func(v graph.Value) bool { return !v.IsConst("true") })
		verdict.passes = max(verdict.passes, compares(ret.Arg(0), isOld))
	}
	for branch := range f.Instrs(ir.If) {
		verdict.passes = max(verdict.passes, compares(branch.Arg(0), isOld))
	}
	switch {
	case !refuses:
		verdict.passes = kube.PassesAll
	case !accepts:
		verdict.passes = kube.Filters
	}
	return verdict
}

// isOldOf recognises the old object of an update event.
func isOldOf(event graph.Value) func(graph.Value) bool {
	return func(v graph.Value) bool {
		if v.Op() == ir.CallOp && len(v.Targets().Frames) == 0 {
			return slices.ContainsFunc(slices.Collect(v.Operands()), func(arg graph.Value) bool { return arg.Only() == event })
		}
		return (v.Op() == ir.Field || v.Op() == ir.FieldAddr) && strings.HasSuffix(v.Instr().Name, "Old")
	}
}

// compares returns the sieve that a condition makes by looking at the old object.
func compares(cond graph.Value, isOld func(graph.Value) bool) kube.Sieve {
	passes := kube.PassesAll
	cond.Inputs(func(v graph.Value) graph.Step {
		name := v.Instr().Name
		if v.Op() == ir.CallOp {
			name = strings.TrimPrefix(v.Callee().Name, "Get")
		}
		switch {
		case name == "ResourceVersion", comparesWhole(v, isOld):
			passes = kube.PassesChanges
			return graph.Skip
		case v.Op() == ir.Extract && v.Arg(0).Op() == ir.Assert && v.Instr().Index == 1, v.Type().Error,
			v.Op() == ir.Binary && v.Arg(1).IsNil() && (v.Arg(0).Type().Object || v.Arg(0).Type().Kind == ir.Interface), name == "UID":
			return graph.Skip
		case isOld(v):
			passes = kube.Filters
			return graph.Found
		}
		return graph.Descend
	})
	return passes
}

// comparesWhole reports whether v is a deep comparison of the old object as it came, resourceVersion and all.
func comparesWhole(v graph.Value, isOld func(graph.Value) bool) bool {
	return v.Model().Role == kube.Harmless && v.Callee().Name == "DeepEqual" && slices.ContainsFunc(slices.Collect(v.Operands()), func(operand graph.Value) bool {
		origin := operand.Only()
		return origin.Op() != ir.CallOp && isOld(origin) || origin.Op() == ir.Load && isOld(origin.Arg(0))
	})
}

// handlerSieve judges an update handler: can a look at the old object make it return without doing the work?
func handlerSieve(f *graph.Frame, isOld func(graph.Value) bool, works func(call graph.Value) bool, depth int) sieve {
	verdict := sieve{passes: kube.Filters, at: f.At(f.Fn.Blocks[0].End - 1), name: "the update handler"}
	working := map[int32]bool{}
	for call := range f.Calls() {
		if !works(call) {
			continue
		}
		inner := sieve{}
		if callees := call.Targets().Direct(); len(callees) == 1 && depth < maxSieveDepth && !callees[0].Fn.Generated {
			if nested := handlerSieve(callees[0], isOld, works, depth+1); nested.name != "" {
				inner = nested
			}
		}
		verdict, working[call.Instr().Block] = verdict.or(inner), true
	}
	if len(working) == 0 && depth > 0 {
		return sieve{}
	}
	for branch := range f.Instrs(ir.If) {
		block := branch.Instr().Block
		succs := f.Fn.Blocks[block].Succs
		done := slices.ContainsFunc(slices.Collect(maps.Keys(working)), func(b int32) bool { return f.Fn.Shape().BlockDominates(b, block) })
		if !done && reachesWork(f.Fn, succs[0], working) != reachesWork(f.Fn, succs[1], working) {
			verdict = verdict.and(sieve{passes: compares(branch.Arg(0), isOld), at: branch, name: "this test in the update handler"})
		}
	}
	return verdict
}

func reachesWork(fn *ir.Func, from int32, working map[int32]bool) bool {
	for block := range working {
		if block == from || fn.Shape().Reaches(fn.Blocks[from].Start, fn.Blocks[block].Start) {
			return true
		}
	}
	return false
}
