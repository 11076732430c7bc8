package walk

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
)

// slot is a register, a place in memory, or what has been learnt about a symbol.
type slot struct {
	register graph.Value
	address  *Value
	fact     *Value
}

type binding struct {
	slot
	value *Value
}

// state is one path's knowledge. It is small, so a slice beats a map.
type state struct {
	Marks
	env []binding
}

func (s *state) clone() *state {
	return &state{s.Marks, append(make([]binding, 0, len(s.env)+4), s.env...)}
}

func (s *state) lookup(at slot) *Value {
	for i := range s.env {
		if s.env[i].slot == at {
			return s.env[i].value
		}
	}
	return nil
}

func (s *state) bind(at slot, v *Value) {
	for i := range s.env {
		if s.env[i].slot == at {
			s.env[i].value = v
			return
		}
	}
	s.env = append(s.env, binding{at, v})
}

func (s *state) drop(unwanted func(*binding) bool) {
	kept := 0
	for i := range s.env {
		if !unwanted(&s.env[i]) {
			if kept != i {
				s.env[kept] = s.env[i]
			}
			kept++
		}
	}
	s.env = s.env[:kept]
}

func mix(h, x uint64) uint64 {
	h = (h ^ x) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

func hashOf(v graph.Value) uint64 {
	if !v.Valid() {
		return 0
	}
	return uint64(v.Frame.ID)<<32 | uint64(v.Ref)
}

func idOf(v *Value) uint64 {
	if v == nil {
		return 0
	}
	return v.id
}

func repeaterHash(r *graph.Repeater) uint64 {
	switch {
	case r == nil:
		return 0
	case r.Loop == nil:
		return hashOf(r.At)
	}
	return mix(hashOf(r.At), uint64(r.Loop.Header)+1)
}

// hash identifies the state, whatever the order of its bindings.
func (s *state) hash() uint64 {
	h := mix(1, uint64(s.Flags))
	for _, x := range [...]uint64{hashOf(s.Holder), hashOf(s.branch), hashOf(s.Verdict), hashOf(s.Resync), repeaterHash(s.round), repeaterHash(s.GaveUp)} {
		h = mix(h, x)
	}
	if s.Act.Valid() {
		h++
	}
	for _, b := range s.env {
		h += mix(mix(mix(mix(7, hashOf(b.register)), idOf(b.address)), idOf(b.fact)), b.value.id)
	}
	return h
}

// within reports whether address is base itself or a part of it.
func within(address, base *Value) bool {
	if address == nil || address.at != base.at || address.is(late) != base.is(late) || !strings.HasPrefix(address.text, base.text) {
		return false
	}
	return len(address.text) == len(base.text) || address.text[len(base.text)] == '.'
}

// tidy forgets what can no longer be read once block has been entered, so that equal paths merge.
func (s *state) tidy(f *graph.Frame, block int32) {
	shape := f.Fn.Shape()
	s.drop(func(b *binding) bool {
		if b.register.Frame == f {
			return !shape.Live(b.register.Ref, block)
		}
		return b.fact != nil && b.value.sort == boolean && b.fact.at.Frame == f && !shape.Live(b.fact.at.Ref, block)
	})
	if s.branch.Frame == f && !shape.BlockDominates(s.branch.Instr().Block, block) {
		s.branch = graph.Value{}
	}
	s.collect(nil)
}

// leave forgets a frame that has returned results.
func (s *state) leave(f *graph.Frame, results []*Value) {
	s.drop(func(b *binding) bool {
		return b.register.Frame == f || b.fact != nil && b.fact.at.Frame == f
	})
	if s.branch.Frame == f {
		s.branch = graph.Value{}
	}
	s.collect(results)
}

// collect drops the memory, made after the request, that nothing points to.
func (s *state) collect(roots []*Value) {
	if !slices.ContainsFunc(s.env, func(b binding) bool { return b.address.is(late) }) {
		return
	}
	var reached []graph.Value
	var mark func(v *Value)
	mark = func(v *Value) {
		for ; v != nil; v = v.tail {
			mark(v.head)
			if v.sort != symbol || !v.is(late) || slices.Contains(reached, v.at) {
				continue
			}
			reached = append(reached, v.at)
			for _, b := range s.env {
				if b.address.is(late) && b.address.at == v.at {
					mark(b.value)
				}
			}
		}
	}
	for _, v := range roots {
		mark(v)
	}
	for _, b := range s.env {
		if !b.address.is(late) {
			mark(b.value)
		}
	}
	s.drop(func(b *binding) bool { return b.address.is(late) && !slices.Contains(reached, b.address.at) })
}

// shed forgets the registers that a long block has finished with.
func (s *state) shed(at graph.Value) {
	users, block := at.Frame.Fn.Shape().Users, at.Instr().Block
	s.drop(func(b *binding) bool {
		if b.register.Frame != at.Frame || b.register.Instr().Block != block {
			return false
		}
		return !slices.ContainsFunc(users[b.register.Ref], func(user ir.Ref) bool {
			in := &at.Frame.Fn.Instrs[user]
			return user >= at.Ref || in.Block != block || in.Op == ir.Phi || in.Op == ir.Defer || in.Op == ir.If || in.Op == ir.Binary
		})
	})
}

// inBranch reports whether at runs only because the request failed.
func (s *state) inBranch(at graph.Value) bool {
	if !s.branch.Valid() {
		return false
	}
	site := at.In(s.branch.Frame)
	return site.Valid() && site.Frame.Fn.Shape().BlockDominates(s.branch.Instr().Block, site.Instr().Block)
}

// carried returns the part of v that stems from the request and says the most about it, or nil.
func (s *state) carried(v *Value) *Value { return s.search(v, 0) }

func (s *state) search(v *Value, depth int) *Value {
	const maxDepth = 4
	var best *Value
	consider := func(found *Value) {
		if found.outranks(best) {
			best = found
		}
	}
	for ; v != nil && depth <= maxDepth && v.sort != version; v = v.tail {
		if consider(v); v.sort == failure || v.isError() {
			break
		}
		if v.sort == symbol && (v.is(late) || v.at.Op() == ir.Alloc) {
			for i := range s.env {
				if within(s.env[i].address, v) {
					consider(s.search(s.env[i].value, depth+1))
				}
			}
		}
		consider(s.search(v.head, depth+1))
	}
	return best
}

func (s *state) noteCause(err *Value) {
	if s.Flags &^= Causeless; err.is(causeless) {
		s.Flags |= Causeless
	}
}

// carriedBy is carried over several values. An error that holds the cause comes first.
func (s *state) carriedBy(values []*Value) *Value {
	var best *Value
	for _, v := range values {
		if found := s.carried(v); found.outranks(best) {
			best = found
		}
	}
	return best
}
