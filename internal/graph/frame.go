package graph

import (
	"iter"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Frame is a function as one chain of calls reaches it.
type Frame struct {
	Prog *Program
	Fn   *ir.Func
	ID   int32
	// Parent is the caller, and Site the call in it. A loose frame has no Parent.
	Parent *Frame
	Site   ir.Ref
	Depth  int
	// Closure is the instruction that bound the free variables, if it is known.
	Closure Value
	// Host is set when the call at Site goes to a library, which runs this function.
	Host *kube.Host

	children map[childKey]*Frame
	targets  map[ir.Ref]*Targets
	origins  map[originKey]*Origins
}

type childKey struct {
	site    ir.Ref
	fn      *ir.Func
	closure Value
}

// Loose returns the frame of fn that stands for all its callers.
func (p *Program) Loose(fn *ir.Func) *Frame {
	frame := p.loose[fn]
	if frame == nil {
		p.frames++
		frame = &Frame{Prog: p, Fn: fn, ID: p.frames}
		p.loose[fn] = frame
	}
	return frame
}

// Child returns the frame of fn when it is run from site, or nil if that would be a recursion.
func (f *Frame) Child(site ir.Ref, fn *ir.Func, closure Value, host *kube.Host) *Frame {
	key := childKey{site, fn, closure}
	if child, ok := f.children[key]; ok {
		return child
	}
	var child *Frame
	if !f.running(fn, closure) {
		f.Prog.frames++
		child = &Frame{Prog: f.Prog, Fn: fn, ID: f.Prog.frames, Parent: f, Site: site, Depth: f.Depth + 1, Closure: closure, Host: host}
	}
	if f.children == nil {
		f.children = map[childKey]*Frame{}
	}
	f.children[key] = child
	return child
}

// running lets a helper appear twice on a chain if a closure lies between, as
// when one retry wraps another.
func (f *Frame) running(fn *ir.Func, closure Value) bool {
	allowed := 0
	for ; f != nil; f = f.Parent {
		if f.Fn == fn {
			if allowed != 1 || closure.Valid() {
				return true
			}
			allowed = 2
		}
		if allowed == 0 && f.Fn.Parent != "" {
			allowed = 1
		}
	}
	return false
}

// At returns a value or instruction of the frame.
func (f *Frame) At(ref ir.Ref) Value { return Value{f, ref} }

// Call returns the call that runs the frame, which is invalid for a loose one.
func (f *Frame) Call() Value { return Value{f.Parent, f.Site} }

// Home reports whether the function is in the package being checked.
func (f *Frame) Home() bool { return f.Fn.Package == f.Prog.Home.Path }

// Hosted reports whether a library of the given style runs the frame.
func (f *Frame) Hosted(style kube.Style) bool { return f.Host != nil && f.Host.Style == style }

// Spawned reports whether the frame is the first of a goroutine.
func (f *Frame) Spawned() bool {
	return f.Parent != nil && (f.Call().Op() == ir.Go || f.Hosted(kube.Spawn) || f.Hosted(kube.Group))
}

// Deferred reports whether the frame runs when its parent returns.
func (f *Frame) Deferred() bool { return f.Parent != nil && f.Call().Op() == ir.Defer }

// Under reports whether f is top or is called from it.
func (f *Frame) Under(top *Frame) bool {
	for f != nil && f.Depth > top.Depth {
		f = f.Parent
	}
	return f == top
}

// Calls yields the frame's calls, go and defer statements included.
func (f *Frame) Calls() iter.Seq[Value] { return f.each(f.Fn.Shape().Calls) }

// Returns yields the frame's return statements.
func (f *Frame) Returns() iter.Seq[Value] { return f.each(f.Fn.Shape().Returns) }

// Instrs yields the frame's instructions of one kind.
func (f *Frame) Instrs(op ir.Op) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := range f.Fn.Instrs {
			if f.Fn.Instrs[i].Op == op && !yield(f.At(ir.Ref(i))) {
				return
			}
		}
	}
}

func (f *Frame) each(refs []ir.Ref) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, ref := range refs {
			if !yield(f.At(ref)) {
				return
			}
		}
	}
}
