package ir

import (
	"slices"
)

// findDominators uses the iterative algorithm of Cooper, Harvey and Kennedy.
func (s *Shape) findDominators() {
	blocks := s.fn.Blocks
	s.order = slices.Repeat([]int32{-1}, len(blocks))
	s.Idom = slices.Clone(s.order)
	sorted := s.reversePostorder()
	s.Idom[0] = 0
	for changed := true; changed; {
		changed = false
		for _, b := range sorted[1:] {
			idom := int32(-1)
			// Late predecessors first: each climb then starts near the answer.
			for _, pred := range slices.Backward(blocks[b].Preds) {
				if s.Idom[pred] >= 0 {
					idom = s.commonDominator(pred, idom)
				}
			}
			if s.Idom[b] != idom {
				s.Idom[b], changed = idom, true
			}
		}
	}
	s.Idom[0] = -1
	s.numberTree(sorted)
}

func (s *Shape) reversePostorder() []int32 {
	var sorted []int32
	var visit func(b int32)
	visit = func(b int32) {
		s.order[b] = 0
		for _, next := range slices.Backward(s.fn.Blocks[b].Succs) {
			if s.order[next] < 0 {
				visit(next)
			}
		}
		sorted = append(sorted, b)
	}
	visit(0)
	slices.Reverse(sorted)
	for i, b := range sorted {
		s.order[b] = int32(i)
	}
	return sorted
}

func (s *Shape) commonDominator(a, b int32) int32 {
	for b >= 0 && a != b {
		if s.order[a] > s.order[b] {
			a = s.Idom[a]
		} else {
			b = s.Idom[b]
		}
	}
	return a
}

// numberTree gives each block the interval of its subtree, so that dominance is two comparisons.
func (s *Shape) numberTree(sorted []int32) {
	size := make([]int32, len(s.order))
	for _, b := range slices.Backward(sorted) {
		size[b]++
		if parent := s.Idom[b]; parent >= 0 {
			size[parent] += size[b]
		}
	}
	s.enter, s.end = slices.Repeat([]int32{-1}, len(size)), slices.Repeat([]int32{-1}, len(size))
	free := make([]int32, len(size))
	for _, b := range sorted {
		s.enter[b] = 0
		if parent := s.Idom[b]; parent >= 0 {
			s.enter[b] = free[parent]
			free[parent] += size[b]
		}
		s.end[b], free[b] = s.enter[b]+size[b], s.enter[b]+1
	}
}

func (s *Shape) findLoops() {
	for i, block := range s.fn.Blocks {
		header := int32(i)
		var work []int32
		for _, pred := range block.Preds {
			if s.BlockDominates(header, pred) {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := &Loop{Header: header, Blocks: s.newSet()}
		loop.Blocks.add(header)
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if !loop.Blocks.Has(b) {
				loop.Blocks.add(b)
				loop.size++
				work = append(work, s.fn.Blocks[b].Preds...)
			}
		}
		s.Loops = append(s.Loops, loop)
	}
	slices.SortStableFunc(s.Loops, func(a, b *Loop) int { return a.size - b.size })
}
