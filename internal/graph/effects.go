package graph

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Effect is something that a call may do.
type Effect uint16

// The effects.
const (
	Reads Effect = 1 << iota
	Writes
	Deletes
	Requeues
	Dequeues
	Sleeps
	Acts
	Exits
	Logs
	// Renews may give an object that the function is handed another resourceVersion, in place.
	Renews
	// Postpones builds a reconcile.Result that asks for a requeue.
	Postpones
	// WritesAtHome is a write that a function of the package being checked takes part in.
	WritesAtHome
)

// Kinds is a set of kinds. Members may share a bit, which only ever adds to a set.
type Kinds [4]uint64

const anyKind = 0

// Effects is what a function may do, with all that it calls.
type Effects struct {
	bits Effect
	// Stored is Written without the writes to a status.
	Read, Written, Stored, Deleted Kinds
}

// Has reports whether any of the effects is possible.
func (e *Effects) Has(effects Effect) bool { return e.bits&effects != 0 }

func (e *Effects) merge(o *Effects) {
	e.bits |= o.bits
	for i := range e.Read {
		e.Read[i] |= o.Read[i]
		e.Written[i] |= o.Written[i]
		e.Stored[i] |= o.Stored[i]
		e.Deleted[i] |= o.Deleted[i]
	}
}

func (p *Program) kindBit(kind string) int {
	if !kube.Known(kind) {
		return anyKind
	}
	name := ir.ShortName(kind)
	if p.kindBits[name] == 0 {
		p.kindBits[name] = 1 + len(p.kindBits)%(64*len(Kinds{})-1)
	}
	return p.kindBits[name]
}

func (k *Kinds) add(bit int)      { k[bit/64] |= 1 << (bit % 64) }
func (k *Kinds) has(bit int) bool { return k[bit/64]&(1<<(bit%64)) != 0 }

// MayHold reports whether kinds may hold kind. An unknown kind on either side matches.
func (p *Program) MayHold(kinds Kinds, kind string) bool {
	return kinds != Kinds{} && (kinds.has(anyKind) || !kube.Known(kind) || kinds.has(p.kindBit(kind)))
}

// Kind returns the kind of object that a request is about, or "" if it may be several.
func (v Value) Kind() string {
	request := v.Request()
	if request.Client != kube.Runtime {
		return request.Kind
	}
	kind := v.Operand(int(request.Object)).ObjectKind()
	if n := len(kind) - len("List"); request.Verb == kube.List && n > 0 && kind[n:] == "List" {
		return kind[:n]
	}
	return kind
}

// ObjectKind returns the type of the object that v is, or "" if it may be several.
func (v Value) ObjectKind() string { return v.objectKind(0) }

func (v Value) objectKind(depth int) string {
	const maxCopies = 4
	if t := v.Bare().Type(); t.Kind != ir.Interface {
		return t.Name
	}
	kind, origins := "", v.Origins()
	for _, origin := range origins.Values {
		name := origin.Type().Name
		switch {
		case origin.IsNil():
			continue
		case origin.Type().Kind == ir.Interface && origin.Copies() && depth < maxCopies:
			name = origin.Operand(0).objectKind(depth + 1)
		case origin.Type().Kind == ir.Interface:
			return ""
		}
		if name == "" || kind != "" && kind != name || origins.Open {
			return ""
		}
		kind = name
	}
	return kind
}

var roleEffects = map[kube.Role]Effect{
	kube.Requeues: Requeues, kube.Dequeues: Dequeues, kube.Sleeps: Sleeps, kube.Acts: Acts,
	kube.Fatal: Exits, kube.Logs: Logs, kube.Records: Logs,
}

// own returns the effects of a call without those of the visible functions that it runs.
func (v Value) own() Effects {
	var e Effects
	verb := v.Request().Verb
	if verb == kube.NoVerb {
		e.bits = roleEffects[v.Model().Role]
		if name := v.Callee().Name; name == "SetResourceVersion" || name == "SetUnstructuredContent" || name == "DeepCopyInto" && v.Operand(0).Type().Object || name == "Into" {
			e.bits |= Renews
		}
		return e
	}
	if v.Request().Client == kube.Runtime {
		e.bits |= Renews
	}
	bit := v.Frame.Prog.kindBit(v.Kind())
	if verb.Reads() || verb >= kube.CreateOrUpdate {
		e.bits |= Reads
		e.Read.add(bit)
	}
	if verb.Writes() {
		e.bits |= Writes
		e.Written.add(bit)
		if !v.Request().Status {
			e.Stored.add(bit)
		}
	}
	if verb == kube.Delete {
		e.bits |= Deletes
		e.Deleted.add(bit)
	}
	return e
}

// Effects returns what a call may do.
func (v Value) Effects() *Effects {
	targets := v.Targets()
	if targets.effects != nil {
		return targets.effects
	}
	e := v.own()
	for _, fn := range slices.Concat(targets.funcs(), v.hands()) {
		e.merge(v.Frame.Prog.Effects(fn))
	}
	if targets != openTargets && len(v.Frame.Prog.pending) == 0 {
		targets.effects = &e
	}
	return &e
}

type summary struct {
	Effects
	callees  []*ir.Func
	order    int
	low      int
	complete bool
}

// Effects returns what fn may do for any caller.
func (p *Program) Effects(fn *ir.Func) *Effects { return &p.summarize(fn).Effects }

// summarize is Tarjan's algorithm: the functions of one recursion share their effects.
func (p *Program) summarize(fn *ir.Func) *summary {
	if known := p.summaries[fn]; known != nil {
		return known
	}
	s := &summary{order: len(p.summaries), low: len(p.summaries)}
	p.summaries[fn] = s
	start := len(p.pending)
	p.pending = append(p.pending, s)
	nesting := p.nesting
	p.nesting = 0 // a summary must not depend on who asked first
	if s.callees = p.crowds[fn]; s.callees == nil {
		p.scan(fn, s)
	}
	for _, callee := range s.callees {
		inner := p.summarize(callee)
		s.merge(&inner.Effects)
		if !inner.complete {
			s.low = min(s.low, inner.low)
		}
	}
	p.nesting = nesting
	if s.Has(Writes) && fn.Package == p.Home.Path {
		s.bits |= WritesAtHome
	}
	if s.low == s.order {
		members := p.pending[start:]
		for _, member := range members {
			s.merge(&member.Effects)
		}
		for _, member := range members {
			member.Effects, member.complete = s.Effects, true
		}
		p.pending = p.pending[:start]
	}
	return s
}

func (p *Program) scan(fn *ir.Func, s *summary) {
	p.Current = fn
	for store := range p.Loose(fn).Instrs(ir.Store) {
		if place := store.Arg(0); place.Op() != ir.Alloc && place.Arg(0).Op() != ir.Alloc &&
			(place.Type().Object || place.Type().Name == kube.ObjectMeta || place.Instr().Name == "ResourceVersion" || place.Instr().Owner == kube.Unstructured) {
			s.bits |= Renews
		}
		if store.Arg(0).Instr().Owner == kube.Result {
			s.bits |= Postpones
		}
	}
	for call := range p.Loose(fn).Calls() {
		own := call.own()
		s.merge(&own)
		s.callees = append(s.callees, call.callees()...)
	}
}

// callees returns the functions that a call runs, with those that it hands to them.
func (v Value) callees() []*ir.Func {
	return slices.Concat(v.runs(), v.hands())
}

// hands returns the functions that a call passes to visible code.
func (v Value) hands() []*ir.Func {
	var funcs []*ir.Func
	for operand := range v.Operands() {
		if operand.Type().Kind != ir.Function || len(v.Targets().Direct()) == 0 {
			continue
		}
		for _, origin := range operand.Origins().Values {
			if fn := v.Frame.Prog.Func(origin.Instr().Name); fn != nil && (origin.Op() == ir.Closure || origin.Op() == ir.FuncRef) {
				funcs = append(funcs, fn)
			}
		}
	}
	return funcs
}

// runs is Targets without the cost of a frame for each plain call.
func (v Value) runs() []*ir.Func {
	in := v.Instr()
	if in.Call.Mode == ir.Static && in.Call.Request.Verb == kube.NoVerb && v.Model() == (kube.Model{}) {
		if fn := v.Frame.Prog.Func(in.Name); fn != nil {
			return []*ir.Func{fn}
		}
		if !v.takesFunc() {
			return nil
		}
	}
	if in.Call.Mode == ir.Invoke && in.Call.Request.Verb == kube.NoVerb && v.Model() == (kube.Model{}) && !v.takesFunc() {
		// Which of them runs is worth tracing only if one of them does something.
		prog := v.Frame.Prog
		all := prog.implementations(in.Call.Interface, in.Call.Callee.Name)
		if len(all) == 0 || len(all) == 1 && prog.crowds[all[0]] == nil || !slices.ContainsFunc(all, func(fn *ir.Func) bool {
			s := prog.summarize(fn)
			return s.Has(^Logs) || !s.complete
		}) {
			return all
		}
	}
	return v.Targets().funcs()
}

func (v Value) takesFunc() bool {
	for operand := range v.Operands() {
		if operand.Bare().Type().Kind == ir.Function {
			return true
		}
	}
	return false
}
