package walk

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Budgets of one walk. Past statesPerBlock a path keeps only what stems from the
// request and becomes Blurred. Past the others, the walk is Exhausted.
const (
	statesPerBlock = 12
	maxStates      = 8 * statesPerBlock
	baseSteps      = 200_000
	shedAt         = 48
)

// path is a state that is about to run an instruction.
type path struct {
	*state
	next ir.Ref
}

// exit is a state that has left a frame.
type exit struct {
	*state
	at      graph.Value
	results []*Value
}

// run interprets one frame.
type run struct {
	*walker
	frame    *graph.Frame
	work     []path
	seen     map[uint64]bool
	admitted map[int32]int
	exits    []exit
}

// exec runs paths to the end of f.
func (w *walker) exec(f *graph.Frame, paths []path) []exit {
	r := run{walker: w, frame: f, work: paths, seen: map[uint64]bool{}}
	for len(r.work) > 0 && !w.Exhausted {
		p := r.work[len(r.work)-1]
		r.work = r.work[:len(r.work)-1]
		r.follow(p)
	}
	return r.exits
}

// follow runs a path to the end of its block, or to a call that has several outcomes.
func (r *run) follow(p path) {
	s := p.state
	for at := r.frame.At(p.next); ; at.Ref++ {
		if r.steps--; r.steps < 0 {
			r.Exhausted = true
			return
		}
		if len(s.env) > shedAt && at.Ref%16 == 0 {
			s.shed(at)
		}
		r.sample(s, at)
		switch in := at.Instr(); in.Op {
		case ir.If:
			r.branch(s, at)
			return
		case ir.Jump:
			r.jump(s, at, 0, false)
			return
		case ir.Return:
			r.leave(s, at)
			return
		case ir.Panic:
			if message := at.Arg(0).Bare(); message.Op() != ir.Const || in.Pos.Line > 0 {
				r.die(s, at, s.carried(r.get(s, at.Arg(0))))
			}
			return
		case ir.CallOp, ir.Go:
			r.resume(at, r.call(s, at))
			return
		case ir.RunDefers:
			for _, after := range r.runDefers(s, at, at.Ref+ir.Ref(len(r.frame.Fn.Instrs))) {
				r.work = append(r.work, path{after, at.Ref + 1})
			}
			return
		default:
			if r.step(s, at); r.dead {
				r.dead = false
				return
			}
		}
	}
}

func (r *run) resume(call graph.Value, outcomes []outcome) {
	for _, o := range outcomes {
		r.set(o.state, call, o.result)
		if len(outcomes) == 1 || r.isNew(o.state, call.Ref) {
			r.work = append(r.work, path{o.state, call.Ref + 1})
		}
	}
}

func (r *run) isNew(s *state, at ir.Ref) bool {
	key := mix(s.hash(), uint64(at))
	if r.seen[key] {
		return false
	}
	r.seen[key] = true
	return true
}

func (r *run) leave(s *state, at graph.Value) {
	results := make([]*Value, len(at.Instr().Args))
	for i := range results {
		results[i] = r.get(s, at.Arg(i))
	}
	if (s.inBranch(at) || s.Has(justGaveUp)) && r.onChain(r.frame) {
		r.returnFromBranch(s, at, results)
	}
	if len(results) > 0 && at.Arg(0).Type().Name == kube.Result && r.requeueOf(s, results[0], at.Arg(0).Type()) != NoRequeue && bySetting(at) {
		s.Resync = at
	}
	s.leave(r.frame, results)
	if key := mix(s.hash(), idOf(r.tuple(results))<<20); !r.seen[key] {
		r.seen[key] = true
		r.exits = append(r.exits, exit{s, at, results})
	}
}

func (r *run) branch(s *state, at graph.Value) {
	cond := at.Arg(0)
	v := r.get(s, cond)
	s.Flags &^= justGaveUp
	switch {
	case v.sort == boolean:
		if v.is(signal) {
			s.Flags |= Signalled
		} else if v.is(decided) && v.is(tracked) {
			s.Flags |= Examined
		}
		r.jump(s, at, int(1-v.n), v.is(decided))
		return
	case v.sort == murky && !r.counts(cond):
		s.Flags |= Unsure | Examined
	case v.isHollow():
		r.use(s, cond, Decides, nil)
		s.Flags |= refilled // which side an empty value takes is not known, so later uses prove nothing
	}
	succs := r.frame.Fn.Blocks[at.Instr().Block].Succs
	for side := 1; side >= 0; side-- {
		if round := s.round; round != nil && round.Items && round.At.Frame == r.frame && round.Loop.Header == at.Instr().Block &&
			round.Loop.Blocks.Has(succs[side]) && !round.Loop.Blocks.Has(succs[1-side]) {
			continue // the next item is other work
		}
		taken := s
		if side == 1 {
			taken = s.clone()
		}
		r.assume(taken, cond, side == 0)
		if side == 0 && cancels(cond) {
			taken.Flags |= Cancelled
		}
		r.noteLimit(taken, at, succs[side])
		r.jump(taken, at, side, false)
	}
}

// cancels reports whether cond picks the case of a select that ends at shutdown.
func cancels(cond graph.Value) bool {
	choice := cond.Arg(0)
	if cond.Op() != ir.Binary || choice.Op() != ir.Extract || choice.Arg(0).Op() != ir.Select || choice.Instr().Index != 0 {
		return false
	}
	for i := range int(choice.Arg(0).Instr().Index) {
		channel := choice.Arg(0).Arg(i).Bare()
		if channel.Op() == ir.Load {
			channel = channel.Arg(0)
		}
		name := strings.ToLower(channel.Instr().Name)
		stops := channel.Callee().Name == "Done" || strings.Contains(name, "stop") || strings.Contains(name, "quit")
		if stops && cond.Arg(1).IsConst(string(rune('0'+i))) {
			return true
		}
	}
	return false
}

// jump takes an edge. chosen is set when the error decided on it.
func (r *run) jump(s *state, from graph.Value, side int, chosen bool) {
	fn, source := r.frame.Fn, from.Instr().Block
	target := fn.Blocks[source].Succs[side]
	block := fn.Blocks[target]
	inBranch := s.inBranch(from)
	if !r.crossLoops(s, r.frame, source, target) {
		return
	}
	next := r.runPhis(s, source, block, chosen || inBranch)
	if chosen && len(block.Preds) == 1 && !inBranch {
		s.branch = r.frame.At(block.Start)
	}
	s.tidy(r.frame, target)
	if r.UsesOnly && !s.holdsHollow() || len(block.Preds) > 1 && !r.admit(s, target) {
		return
	}
	r.work = append(r.work, path{s, next})
}

func (r *run) runPhis(s *state, source int32, block ir.Block, chosen bool) ir.Ref {
	edge := 0
	for block.Preds[edge] != source {
		edge++
	}
	var values []*Value
	at := r.frame.At(block.Start)
	for ; at.Op() == ir.Phi; at.Ref++ {
		v := r.get(s, at.Arg(edge))
		switch {
		case chosen && v.isConstant() && v.sort != null && at.Arg(edge).Op() == ir.Const:
			v = r.with(v, decided)
		case chosen && v.sort == failure && !v.is(tracked) && at.Type().Error:
			v = r.standIn(at.Arg(edge), v)
		case v.sort == integer && v.n == -1 && r.depth > 0:
		case !matters(at.Type()) && !v.is(decided) && s.carried(v) == nil:
			v = r.fresh(at, at.Type(), "")
		}
		values = append(values, v)
	}
	for i, v := range values {
		r.set(s, r.frame.At(block.Start+ir.Ref(i)), v)
	}
	return at.Ref
}

// admit merges equal states at a join, and blurs them when there are too many.
func (r *run) admit(s *state, block int32) bool {
	if r.admitted == nil {
		r.admitted = map[int32]int{}
	}
	if r.admitted[block] >= statesPerBlock {
		r.blur(s)
	}
	if !r.isNew(s, -block-1) {
		return false
	}
	if r.admitted[block]++; r.admitted[block] > maxStates {
		r.Exhausted = true
	}
	return true
}

func (r *run) blur(s *state) {
	s.Flags |= Blurred
	s.drop(func(b *binding) bool { return b.fact != nil || b.address != nil && s.carried(b.value) == nil })
	for i, b := range s.env {
		if b.register.Frame == r.frame && b.register.Op() == ir.Phi && s.carried(b.value) == nil {
			s.env[i].value = r.unknown
		}
	}
}

// runDefers runs, last first, the deferred calls that were registered before the given one.
func (w *walker) runDefers(s *state, at graph.Value, before ir.Ref) []*state {
	states, shape := []*state{s}, at.Frame.Fn.Shape()
	for _, ref := range slices.Backward(shape.Defers) {
		deferred := at.Frame.At(ref)
		if deferred.Ref >= before || !shape.Reaches(deferred.Ref, at.Ref) {
			continue
		}
		var next []*state
		for _, s := range states {
			for _, o := range w.call(s, deferred) {
				next = append(next, o.state)
			}
		}
		states = next
	}
	return states
}
