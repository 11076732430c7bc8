package graph

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Repeater is a loop or a library call that can run an instruction again. Whether
// it is a retry, a timer or neither depends on what the errors do, and is not known here.
type Repeater struct {
	// At is the library call, or the call in the loop that leads to the instruction.
	At Value
	// Loop is nil for a library call, and Attempt, the frame that the library runs, for a loop.
	Loop    *ir.Loop
	Attempt *Frame
	// Recursion is set instead of both for a function that calls itself.
	Recursion Value
	// Items is set for a loop over a collection or a channel, whose rounds do different work.
	Items bool
}

// Repeaters returns what encloses v, innermost first.
func (v Value) Repeaters() []*Repeater {
	var found []*Repeater
	for at := range v.Chain() {
		f := at.Frame
		for _, loop := range f.Fn.Shape().Loops {
			if loop.Blocks.Has(at.Instr().Block) && at.Op() != ir.Defer {
				r := &Repeater{At: at, Loop: loop}
				r.Items = r.overItems()
				found = append(found, r)
			}
		}
		for call := range f.Calls() {
			if call.Op() == ir.CallOp && call.Instr().Name == f.Fn.ID && Precedes(at, call) && !slices.ContainsFunc(f.Fn.Shape().Loops, func(l *ir.Loop) bool {
				return l.Blocks.Has(call.Instr().Block)
			}) {
				found = append(found, &Repeater{At: at, Recursion: call})
			}
		}
		if f.Host != nil && (f.Host.Style.Retries() || f.Host.Style == kube.Timer) {
			found = append(found, &Repeater{At: f.Call(), Attempt: f})
		}
	}
	return found
}

// Style returns the style of the library call, which is Unseen for a loop.
func (r *Repeater) Style() kube.Style {
	if r.Attempt == nil {
		return kube.Unseen
	}
	return r.Attempt.Host.Style
}

// Span returns the library call or the for statement.
func (r *Repeater) Span() finding.Span {
	if r.Loop == nil {
		return cmp.Or(r.Recursion, r.At).Span()
	}
	fn, nesting := r.At.Frame.Fn, 0
	for _, outer := range fn.Shape().Loops {
		if outer != r.Loop && outer.Blocks.Has(r.Loop.Header) {
			nesting++
		}
	}
	pos := r.At.Instr().Pos
	for _, statement := range fn.Statements {
		if statement.Contains(r.At.Instr().Pos) {
			if pos = statement; nesting == 0 {
				break
			}
			nesting--
		}
	}
	return fn.Span(pos)
}

// Name says what the repeater is, in a message.
func (r *Repeater) Name() string {
	if r.Loop != nil {
		return "the loop"
	}
	if r.Recursion.Valid() {
		return "the recursion"
	}
	callee := r.At.Callee()
	if callee.Name == "Do" || callee.Name == "Retry" {
		return "the " + callee.Name + " call"
	}
	return callee.Name
}

// Deaf reports whether a loop learns nothing from the call that it repeats, and goes on after it.
func (r *Repeater) Deaf() bool {
	return r.Loop != nil && len(r.At.Frame.Fn.Shape().Users[r.At.Ref]) == 0 && r.At.Arg(0).Op() != ir.Closure && r.At.Model().Host == nil
}

// CarriesUnread reports whether a loop takes v into its next round without ever looking at it.
func (r *Repeater) CarriesUnread(v Value) bool {
	var seen visited
	carried := false
	var unread func(v Value) bool
	unread = func(v Value) bool {
		for user := range v.Users() {
			if !r.Holds(user) || !seen.add(user) {
				continue
			}
			if carried = carried || user.Instr().Block == r.Loop.Header; user.Op() != ir.Phi || !unread(user) {
				return false
			}
		}
		return true
	}
	return unread(v) && carried
}

// Holds reports whether v runs within a round.
func (r *Repeater) Holds(v Value) bool {
	if r.Loop == nil {
		return v.Valid() && v.Frame.Under(cmp.Or(r.Attempt, r.At.Frame))
	}
	at := v.In(r.At.Frame)
	return at.Valid() && r.Loop.Blocks.Has(at.Instr().Block)
}

func (r *Repeater) anyInstr(match func(Value) bool) bool {
	f := r.At.Frame
	for b, block := range f.Fn.Blocks {
		if r.Loop != nil && !r.Loop.Blocks.Has(int32(b)) {
			continue
		}
		for ref := block.Start; ref < block.End; ref++ {
			if match(f.At(ref)) {
				return true
			}
		}
	}
	return false
}

// counter reports whether v changes with each round of this very loop.
func (r *Repeater) counter(v Value) bool {
	for v.Op() == ir.Binary || v.Op() == ir.Copy {
		v = v.Arg(0)
	}
	if v.Op() == ir.Load && v.Arg(0).Op() == ir.Phi {
		v = v.Arg(0) // a captured loop variable
	}
	return v.Op() == ir.Phi && v.Instr().Block == r.Loop.Header
}

func isTime(t *ir.Type) bool { return strings.HasPrefix(t.Name, "time.") }

func (r *Repeater) overItems() bool {
	return r.anyInstr(func(v Value) bool {
		switch v.Op() {
		case ir.Next:
			return v.Instr().Block == r.Loop.Header
		case ir.Elem:
			item := v.Arg(0).Type().Elem()
			return r.counter(v.Arg(1)) && !isTime(item) && item.Kind != ir.Int && v.Arg(0).Type().Kind != ir.Map
		default:
			return false
		}
	}) || r.Consumes()
}

// Consumes reports whether a loop takes its work from a channel.
func (r *Repeater) Consumes() bool {
	return r.Loop != nil && r.anyInstr(func(v Value) bool {
		if v.Op() != ir.Recv && v.Op() != ir.Select || !Precedes(v, r.At) {
			return false
		}
		carries := false
		for channel := range v.Args() {
			item := channel.Type().Elem()
			if isTime(item) {
				return false
			}
			carries = carries || channel.Type().Kind == ir.Chan && (item.Name != "" || item.Kind != ir.Struct && item.Kind != ir.Bool)
		}
		return carries
	})
}

// Limits reports whether cond counts rounds or watches the time.
func (r *Repeater) Limits(cond Value) bool {
	var limits func(v Value, depth int) bool
	limits = func(v Value, depth int) bool {
		const maxDepth = 4
		switch in := v.Instr(); {
		case depth > maxDepth || in.Type.Error:
			return false
		case in.Op == ir.Select, in.Call != nil && (v.Model().Role == kube.Clocks || in.Call.Callee.Package == "time"):
			return true
		case in.Op == ir.Binary && v.Arg(0).Type().Kind == ir.Int && token.Token(in.Index).Precedence() == token.EQL.Precedence():
			return r.varies(v.Arg(0)) || r.varies(v.Arg(1)) || limits(v.Arg(0), depth+1)
		case in.Op == ir.Not || in.Op == ir.Extract && v.Arg(0).Op() != ir.CallOp:
			return limits(v.Arg(0), depth+1)
		}
		return false
	}
	return limits(cond, 0)
}

// varies reports whether v is a counter, or a variable or field that is counted.
func (r *Repeater) varies(v Value) bool {
	if r.counter(v) {
		return true
	}
	for v.Op() == ir.Binary || v.Op() == ir.Phi {
		if v = v.Arg(0); r.counter(v) || v.Op() == ir.Phi {
			return true
		}
	}
	root, _ := v.Root()
	return v.Op() == ir.Load && !root.Type().Object
}

// lowersFlag reports whether cond is a loop variable that gets a constant in a branch which counts rounds.
func (r *Repeater) lowersFlag(cond Value) bool {
	return cond.Type().Kind == ir.Bool && cond.Op() == ir.Phi && r.anyInstr(func(phi Value) bool {
		if phi.Op() != ir.Phi || phi != cond && !slices.Contains(cond.Instr().Args, phi.Ref) {
			return false
		}
		blocks := phi.Frame.Fn.Blocks
		for i, pred := range blocks[phi.Instr().Block].Preds {
			guards := phi.Frame.At(blocks[pred].End - 1).Guards()
			if phi.Arg(i).Op() == ir.Const && len(guards) > 0 && r.Holds(guards[0].Cond) && r.Limits(guards[0].Cond) {
				return true
			}
		}
		return false
	})
}

// Bounded reports whether the rounds end after a number of attempts or an amount of time.
func (r *Repeater) Bounded() bool {
	if r.Recursion.Valid() {
		return slices.ContainsFunc(r.Recursion.Guards(), func(guard Guard) bool { return guard.Cond.Arg(0).Type().Kind == ir.Int })
	}
	if r.Loop != nil {
		return r.anyInstr(func(v Value) bool {
			if v.Op() != ir.If || !r.Limits(v.Arg(0)) && !r.lowersFlag(v.Arg(0)) {
				return false
			}
			succs := v.Frame.Fn.Blocks[v.Instr().Block].Succs
			return !r.Loop.Blocks.Has(succs[0]) || !r.Loop.Blocks.Has(succs[1])
		})
	}
	endless, limited := r.Attempt.Host.Endless, false
	for operand := range r.At.Operands() {
		if operand.Type().Kind == ir.Function {
			continue
		}
		operand.Inputs(func(v Value) Step {
			callee := v.Callee()
			endless = endless || kube.EndlessPolicy(callee) || kube.RetryLimit(callee) && v.Operand(0).Bare().IsConst("0")
			limited = limited || kube.Bounds(callee)
			return Descend
		})
	}
	return !endless || limited
}

// Waits reports whether there is a pause between rounds.
func (r *Repeater) Waits() bool {
	return r.Attempt != nil || r.anyInstr(func(v Value) bool {
		if v.Op() == ir.Recv || v.Op() == ir.Select && v.Instr().Flags&ir.Blocking != 0 {
			return true
		}
		if v.Op() != ir.CallOp || v == r.At {
			return false
		}
		if effects := v.Effects(); effects.Has(Sleeps) && !effects.Has(Writes) {
			return true
		}
		name := v.Callee().Name
		return v.Instr().Call.Mode == ir.Dynamic && isTime(v.Operand(0).Type()) ||
			strings.HasPrefix(name, "Sleep") || strings.HasPrefix(name, "Wait") || name == "Accept"
	})
}
