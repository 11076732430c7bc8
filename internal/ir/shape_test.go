package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A flow is a control-flow graph, as the successors of each block.
type flow [][]int32

// randomFlow may be irreducible, as goto allows. As in go/ssa, every block can be
// reached, none has more than two successors, and none leads to the entry.
func randomFlow(random *rand.Rand, size int32) flow {
	g := make(flow, size)
	for b := int32(1); b < size; b++ {
		from := random.Int32N(b)
		for len(g[from]) == 2 {
			from++
		}
		g[from] = append(g[from], b)
	}
	for range random.Int32N(size) {
		from, to := random.Int32N(size), 1+random.Int32N(size-1)
		if len(g[from]) < 2 && !slices.Contains(g[from], to) {
			g[from] = append(g[from], to)
		}
	}
	return g
}

const perBlock = 2

// function starts with one parameter, which is outside the blocks.
func (g flow) function() *Func {
	fn := &Func{Params: 1, Instrs: []Instr{{Op: Param, Block: -1}}, Blocks: make([]Block, len(g))}
	for i, succs := range g {
		block := &fn.Blocks[i]
		block.Start, block.Succs = Ref(len(fn.Instrs)), succs
		block.End = block.Start + perBlock
		fn.Instrs = append(fn.Instrs, slices.Repeat([]Instr{{Block: int32(i)}}, perBlock)...)
		for _, next := range succs {
			fn.Blocks[next].Preds = append(fn.Blocks[next].Preds, int32(i))
		}
	}
	return fn
}

// reach returns the blocks on the paths from starts that avoid one block.
func (g flow) reach(avoid int32, starts ...int32) []bool {
	seen := make([]bool, len(g))
	var visit func(blocks []int32)
	visit = func(blocks []int32) {
		for _, b := range blocks {
			if b != avoid && !seen[b] {
				seen[b] = true
				visit(g[b])
			}
		}
	}
	visit(starts)
	return seen
}

func (g flow) dominates(a, b int32) bool { return !g.reach(a, 0)[b] }

// inLoop reports whether b is in the natural loop of header.
func (g flow) inLoop(header, b int32) bool {
	for latch, succs := range g {
		if slices.Contains(succs, header) && g.dominates(header, int32(latch)) && (b == header || g.reach(header, b)[latch]) {
			return true
		}
	}
	return false
}

// oneRound leads each back edge to the exits of its loop's header.
func (g flow) oneRound() flow {
	cut := make(flow, len(g))
	for from, succs := range g {
		for _, to := range succs {
			if !g.dominates(to, int32(from)) {
				cut[from] = append(cut[from], to)
				continue
			}
			for _, exit := range g[to] {
				if !g.inLoop(to, exit) {
					cut[from] = append(cut[from], exit)
				}
			}
		}
	}
	return cut
}

func eachFlow(test func(g flow, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(409, 1))
	for range 500 {
		test(randomFlow(random, 2+random.Int32N(12)), random)
	}
	// These need more than one word for a BlockSet.
	for range 3 {
		test(randomFlow(random, 70), random)
	}
}

func TestDominatorsAndLoopsMatchTheirDefinitions(t *testing.T) {
	loops := 0
	eachFlow(func(g flow, _ *rand.Rand) {
		shape := g.function().Shape()
		loops += len(shape.Loops)
		for a := range int32(len(g)) {
			loop := slices.IndexFunc(shape.Loops, func(l *Loop) bool { return l.Header == a })
			for b := range int32(len(g)) {
				dominates := g.dominates(a, b)
				if shape.BlockDominates(a, b) != dominates {
					t.Fatalf("%v: BlockDominates(%d, %d) is %t", g, a, b, !dominates)
				}
				// The strict dominators of a block are the dominators of its immediate one.
				if idom := shape.Idom[b]; (dominates && a != b) != (idom >= 0 && g.dominates(a, idom)) {
					t.Fatalf("%v: Idom[%d] is %d", g, b, idom)
				}
				if got := loop >= 0 && shape.Loops[loop].Blocks.Has(b); got != g.inLoop(a, b) {
					t.Fatalf("%v: block %d is in the loop of %d: %t", g, b, a, got)
				}
			}
			if loop >= 0 && slices.ContainsFunc(shape.Loops[:loop], func(l *Loop) bool { return l.Blocks.Has(a) }) {
				t.Fatalf("%v: the loop of %d comes after one round it", g, a)
			}
		}
	})
	if loops < 100 {
		t.Errorf("the graphs have only %d loops", loops)
	}
}

// The questions come in random order, because the answers are remembered from either end.
func TestOrderMatchesASearch(t *testing.T) {
	onlyInALaterRound := 0
	eachFlow(func(g flow, random *rand.Rand) {
		fn, cut := g.function(), g.oneRound()
		shape, n := fn.Shape(), len(fn.Instrs)
		for _, pair := range random.Perm(n * n) {
			a, b := Ref(pair/n), Ref(pair%n)
			if b == 0 {
				continue
			}
			x, y := fn.Instrs[a].Block, fn.Instrs[b].Block
			dominates := x < 0 || x == y && a < b || x != y && g.dominates(x, y)
			want := [3]bool{dominates, dominates || g.reach(-1, g[x]...)[y], dominates || cut.reach(-1, cut[x]...)[y]}
			if got := [3]bool{shape.Dominates(a, b), shape.Reaches(a, b), shape.Precedes(a, b)}; got != want {
				t.Fatalf("%v: from %d in block %d to %d in block %d, Dominates, Reaches and Precedes are %v, want %v", g, a, x, b, y, got, want)
			}
			if want[1] && !want[2] {
				onlyInALaterRound++
			}
		}
	})
	if onlyInALaterRound == 0 {
		t.Error("no graph tells Reaches from Precedes")
	}
}
