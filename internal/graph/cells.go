package graph

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/ir"
)

// go/ssa keeps captured variables and named results in memory, and err is very
// often one. This file finds the assignments that such a variable may hold.

// Cell returns the Alloc that an address stands for, or an invalid Value.
func (v Value) Cell() Value {
	for v.Op() != ir.Alloc {
		switch {
		case v.Op() == ir.FreeVar:
			v = v.Bound()
		case v.Op() == ir.Param && v.Frame.Parent != nil && len(v.Supplied()) == 1:
			v = v.Supplied()[0]
		default:
			return Value{}
		}
	}
	return v
}

// Contents lists what a variable may hold.
type Contents struct {
	Stores []Value
	// Zero is set when it may not have been assigned yet.
	Zero bool
	// Shared is set when its address goes somewhere that may change it, or a part of it.
	Shared bool
}

// Content returns what cell may hold just before at. Unless again is set, a retry
// that encloses at is taken to be in its first attempt.
func Content(cell, at Value, again bool) Contents {
	search := cellSearch{cell: cell, at: at, again: again}
	search.collect(cell, 0)
	out := &search.out
	switch {
	case len(search.all) == 1 && Dominates(search.all[0], at) && search.all[0].Frame == cell.Frame:
		out.Stores = search.all
	case len(search.all) == 0 || !at.Frame.Under(cell.Frame):
		out.Stores, out.Zero = search.all, true
	default:
		search.before(at)
		search.addClosureStores()
	}
	return *out
}

type cellSearch struct {
	cell, at Value
	again    bool
	all      []Value
	out      Contents
	entered  map[Value]bool
}

const maxClosureNesting = 6

// collect finds every store through address, also in the closures that capture it.
func (c *cellSearch) collect(address Value, depth int) {
	for user := range address.Users() {
		switch user.Op() {
		case ir.Load:
		case ir.Store:
			if user.Arg(0) == address {
				c.all = append(c.all, user)
			} else {
				c.out.Shared = true
			}
		case ir.Closure:
			if inner := c.frameOf(user); inner != nil && depth < maxClosureNesting {
				c.collect(inner.At(ir.Ref(inner.Fn.Params+slices.Index(user.Instr().Args, address.Ref))), depth+1)
			}
		case ir.FieldAddr:
			for use := range user.Users() {
				c.out.Shared = c.out.Shared || use.Op() != ir.Load
			}
		default:
			c.out.Shared = true
		}
	}
}

// frameOf returns the frame in which a closure runs: the one that leads to the
// place asked about, or else one at the first call that is given the closure.
func (c *cellSearch) frameOf(closure Value) *Frame {
	for f := c.at.Frame; f != nil; f = f.Parent {
		if f.Closure == closure || f.Parent == nil && f.Fn.ID == closure.Instr().Name {
			return f
		}
	}
	return closure.Runner()
}

// Runner returns the frame of a closure at the first call that runs it or is given it.
func (v Value) Runner() *Frame {
	fn := v.Frame.Prog.Func(v.Instr().Name)
	if fn == nil {
		return nil
	}
	for user := range v.Users() {
		if user.Op() == ir.Copy {
			for outer := range user.Users() {
				user = outer
			}
		}
		if user.Instr().Call == nil {
			continue
		}
		for _, frame := range user.Targets().Frames {
			if frame.Closure == v {
				return frame
			}
		}
	}
	return v.Frame.Child(v.Ref, fn, v, nil)
}

func (c *cellSearch) add(store Value) {
	if !slices.Contains(c.out.Stores, store) {
		c.out.Stores = append(c.out.Stores, store)
	}
}

// before searches backwards from at for the nearest stores.
func (c *cellSearch) before(at Value) {
	f := at.Frame
	if c.entered == nil {
		c.entered = map[Value]bool{}
	}
	for work := []ir.Ref{at.Ref}; len(work) > 0; {
		from := f.At(work[len(work)-1])
		work = work[:len(work)-1]
		if c.entered[from] || from.Instr().Block < 0 {
			continue
		}
		c.entered[from] = true
		block := f.Fn.Blocks[from.Instr().Block]
		if c.nearest(f, block.Start, from.Ref) {
			continue
		}
		for _, pred := range block.Preds {
			work = append(work, f.Fn.Blocks[pred].End-1)
		}
		if len(block.Preds) == 0 {
			c.beforeEntry(f)
		}
	}
}

// nearest takes the last definition of the cell in a range of instructions.
func (c *cellSearch) nearest(f *Frame, start, end ir.Ref) bool {
	for _, store := range slices.Backward(c.all) {
		if store.Frame == f && start <= store.Ref && store.Ref < end {
			c.add(store)
			return true
		}
	}
	if c.cell.Frame == f && start <= c.cell.Ref && c.cell.Ref < end {
		c.out.Zero = true
		return true
	}
	return false
}

func (c *cellSearch) beforeEntry(f *Frame) {
	if f == c.cell.Frame || f.Parent == nil {
		return
	}
	if c.again && f.Host != nil {
		for ret := range f.Returns() {
			c.before(ret)
		}
	}
	if !f.Deferred() {
		c.before(f.Call())
		return
	}
	for exit := range f.Parent.Instrs(ir.RunDefers) {
		if f.Parent.Fn.Shape().Reaches(f.Site, exit.Ref) {
			c.before(exit)
		}
	}
}

// addClosureStores adds the stores of other closures that may have run.
func (c *cellSearch) addClosureStores() {
	for _, store := range c.all {
		if c.at.Frame.Under(store.Frame) {
			continue
		}
		from, to := Meet(store, c.at)
		afterDefers := from.Op() == ir.Defer && to.Op() == ir.Load && to.Ref > 0 && loadsResult(to)
		if !from.Valid() || afterDefers || c.again && Reaches(store, c.at) || Precedes(store, c.at) {
			c.add(store)
		}
	}
}

// loadsResult reports whether a load reads a named result after the deferred calls.
func loadsResult(load Value) bool {
	for load.Op() == ir.Load && load.Ref > 0 {
		load.Ref--
	}
	return load.Op() == ir.RunDefers
}
