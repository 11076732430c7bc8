package ir

import (
	"slices"
	"sync"
)

// Shape answers questions about a function's control flow. It is safe for concurrent use.
type Shape struct {
	fn *Func
	// Users lists the instructions that read each value.
	Users [][]Ref
	// Calls lists the CallOp, Go and Defer instructions; the others do as named.
	Calls, Defers, Returns []Ref
	// Idom is each block's immediate dominator, or -1.
	Idom []int32
	// Loops are the natural loops, inner before outer.
	Loops []*Loop

	order      []int32 // place of each block in reverse postorder
	enter, end []int32 // interval of each block in the dominator tree

	mu         sync.Mutex
	reach      map[reachKey]BlockSet
	graphs     map[reachKey][][]int32
	lastTarget int32
	live       map[Ref]map[int32]bool
}

// BlockSet is a set of blocks.
type BlockSet []uint64

// Has reports whether b is in the set.
func (s BlockSet) Has(b int32) bool { return b >= 0 && s[b/64]&(1<<(b%64)) != 0 }

func (s BlockSet) add(b int32) { s[b/64] |= 1 << (b % 64) }

// Loop is a natural loop.
type Loop struct {
	Header int32
	Blocks BlockSet
	size   int
}

// Shape analyses the function on first use.
func (f *Func) Shape() *Shape {
	f.shapeOnce.Do(func() {
		s := &Shape{fn: f, Users: make([][]Ref, len(f.Instrs)),
			reach: map[reachKey]BlockSet{}, graphs: map[reachKey][][]int32{}, live: map[Ref]map[int32]bool{}}
		for i := range f.Instrs {
			in, ref := &f.Instrs[i], Ref(i)
			for _, arg := range in.Args {
				s.Users[arg] = append(s.Users[arg], ref)
			}
			if in.Call != nil {
				s.Calls = append(s.Calls, ref)
			}
			switch in.Op {
			case Defer:
				s.Defers = append(s.Defers, ref)
			case Return:
				s.Returns = append(s.Returns, ref)
			default:
			}
		}
		s.findDominators()
		s.findLoops()
		// The block that runs after a recovered panic has no edge into it.
		s.Returns = slices.DeleteFunc(s.Returns, func(r Ref) bool { return s.order[f.Instrs[r].Block] < 0 })
		f.shape = s
	})
	return f.shape
}

func (s *Shape) newSet() BlockSet { return make(BlockSet, (len(s.fn.Blocks)+63)/64) }

// BlockDominates reports whether every path to b passes a.
func (s *Shape) BlockDominates(a, b int32) bool {
	return a >= 0 && b >= 0 && s.enter[a] <= s.enter[b] && s.enter[b] < s.end[a]
}

// Dominates reports whether a runs before b on every path to b.
func (s *Shape) Dominates(a, b Ref) bool {
	x, y := s.fn.Instrs[a].Block, s.fn.Instrs[b].Block
	if x == y {
		return a < b
	}
	return x < 0 || s.BlockDominates(x, y)
}

// Reaches reports whether b can run after a.
func (s *Shape) Reaches(a, b Ref) bool { return s.ordered(a, b, false) }

// Precedes is Reaches within one round of every loop.
func (s *Shape) Precedes(a, b Ref) bool { return s.ordered(a, b, true) }

type reachKey struct {
	block              int32
	backward, oneRound bool
}

// ordered searches from whichever end the last question had too, because callers
// ask about many instructions and a fixed one.
func (s *Shape) ordered(a, b Ref, oneRound bool) bool {
	x, y := s.fn.Instrs[a].Block, s.fn.Instrs[b].Block
	switch {
	case x < 0 || s.Dominates(a, b):
		return true
	case y < 0:
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	from, to := reachKey{x, false, oneRound}, reachKey{y, true, oneRound}
	sameTarget := s.lastTarget == y
	s.lastTarget = y
	if s.reach[from] == nil && (s.reach[to] != nil || sameTarget) {
		return s.search(to).Has(x)
	}
	return s.search(from).Has(y)
}

func (s *Shape) search(key reachKey) BlockSet {
	set := s.reach[key]
	if set != nil {
		return set
	}
	set = s.newSet()
	edges := s.edges(key)
	for work := []int32{key.block}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, next := range edges[b] {
			if !set.Has(next) {
				set.add(next)
				work = append(work, next)
			}
		}
	}
	s.reach[key] = set
	return set
}

// edges returns the graph for a search. Within one round, a back edge leads to
// where the loop goes when its condition fails.
func (s *Shape) edges(key reachKey) [][]int32 {
	key.block = 0
	if s.graphs[key] != nil {
		return s.graphs[key]
	}
	edges := make([][]int32, len(s.fn.Blocks))
	for i, block := range s.fn.Blocks {
		for _, next := range block.Succs {
			targets := []int32{next}
			if key.oneRound && s.BlockDominates(next, int32(i)) {
				loop := s.Loops[slices.IndexFunc(s.Loops, func(l *Loop) bool { return l.Header == next })]
				targets = slices.DeleteFunc(slices.Clone(s.fn.Blocks[next].Succs), loop.Blocks.Has)
			}
			for _, target := range targets {
				if key.backward {
					edges[target] = append(edges[target], int32(i))
				} else {
					edges[i] = append(edges[i], target)
				}
			}
		}
	}
	s.graphs[key] = edges
	return edges
}

// Live reports whether value v may be read once block b has been entered and its phis have run.
func (s *Shape) Live(v Ref, b int32) bool {
	instrs := s.fn.Instrs
	if instrs[v].Block == b {
		return instrs[v].Op == Phi
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	set, ok := s.live[v]
	if !ok {
		set = s.liveBlocks(v)
		s.live[v] = set
	}
	return set == nil || set[b]
}

// liveBlocks returns nil for a value that a deferred call reads, which lives to the end.
func (s *Shape) liveBlocks(v Ref) map[int32]bool {
	var work []int32
	for _, user := range s.Users[v] {
		switch in := &s.fn.Instrs[user]; in.Op {
		case Defer:
			return nil
		case Phi:
			for i, arg := range in.Args {
				if arg == v {
					work = append(work, s.fn.Blocks[in.Block].Preds[i])
				}
			}
		default:
			work = append(work, in.Block)
		}
	}
	set := map[int32]bool{}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if b != s.fn.Instrs[v].Block && !set[b] {
			set[b] = true
			work = append(work, s.fn.Blocks[b].Preds...)
		}
	}
	return set
}

// Guard is a branch that every path to some instruction has taken.
type Guard struct {
	Cond  Ref
	Holds bool
}

// Guards returns the branches that lead to at, nearest first.
func (s *Shape) Guards(at Ref) []Guard {
	var guards []Guard
	for b := s.fn.Instrs[at].Block; b >= 0; b = s.Idom[b] {
		from, entries := int32(-1), 0
		for _, pred := range s.fn.Blocks[b].Preds {
			if !s.BlockDominates(b, pred) {
				from, entries = pred, entries+1
			}
		}
		if entries != 1 {
			continue
		}
		if pred := s.fn.Blocks[from]; s.fn.Instrs[pred.End-1].Op == If {
			guards = append(guards, Guard{s.fn.Instrs[pred.End-1].Args[0], pred.Succs[0] == b})
		}
	}
	return guards
}
