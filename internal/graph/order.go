package graph

import (
	"iter"
	"slices"

	"github.com/conflictlint/conflictlint/internal/ir"
)

// Chain yields v, the call that runs its frame, and so on outwards.
func (v Value) Chain() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := v; at.Valid() && yield(at); {
			at = at.Frame.Call()
		}
	}
}

// In returns the instruction of top during which v runs, or an invalid Value.
func (v Value) In(top *Frame) Value {
	for v.Valid() && v.Frame.Depth > top.Depth {
		v = v.Frame.Call()
	}
	if v.Frame != top {
		return Value{}
	}
	return v
}

// Meet returns the instructions during which a and b run in the innermost frame
// that holds both. They are invalid if there is none.
func Meet(a, b Value) (Value, Value) {
	for a.Valid() && b.Valid() && a.Frame != b.Frame {
		if a.Frame.Depth >= b.Frame.Depth {
			a = a.Frame.Call()
		} else {
			b = b.Frame.Call()
		}
	}
	if !a.Valid() || !b.Valid() {
		return Value{}, Value{}
	}
	return a, b
}

// Precedes reports whether b can run after a without going round a loop.
func Precedes(a, b Value) bool { return ordered(a, b, (*ir.Shape).Precedes) }

// Reaches reports whether b can run after a.
func Reaches(a, b Value) bool { return ordered(a, b, (*ir.Shape).Reaches) }

// Dominates reports whether the call or statement that holds a runs before b on every path.
func Dominates(a, b Value) bool { return ordered(a, b, (*ir.Shape).Dominates) }

func ordered(a, b Value, before func(*ir.Shape, ir.Ref, ir.Ref) bool) bool {
	a, b = Meet(a, b)
	if !a.Valid() {
		return false
	}
	shape := a.Frame.Fn.Shape()
	switch first, second := a.Op() == ir.Defer, b.Op() == ir.Defer; {
	case first && second:
		return before(shape, b.Ref, a.Ref)
	case first:
		return false
	case second:
		return before(shape, a.Ref, b.Ref) || shape.Reaches(b.Ref, a.Ref)
	}
	return before(shape, a.Ref, b.Ref)
}

// Guard is a condition that holds, or fails, wherever some instruction runs.
type Guard struct {
	Cond  Value
	Holds bool
}

// Guards returns the branches of v's own function that lead to it, nearest first.
func (v Value) Guards() []Guard {
	var guards []Guard
	for _, guard := range v.Frame.Fn.Shape().Guards(v.Ref) {
		cond, holds := v.Frame.At(guard.Cond), guard.Holds
		for cond.Op() == ir.Not {
			cond, holds = cond.Arg(0), !holds
		}
		guards = append(guards, Guard{cond, holds})
	}
	return guards
}

// switchedOff reports whether the chain of calls passes a constant, nil or a truth value, that keeps v from running.
func (v Value) switchedOff() bool {
	return v.Frame.Parent != nil && slices.ContainsFunc(v.Guards(), func(guard Guard) bool {
		if cond := guard.Cond; cond.Op() == ir.Binary {
			return cond.Arg(1).IsNil() && cond.Arg(0).passed().IsNil() && guard.Holds == cond.IsNotEqual()
		}
		flag := guard.Cond.passed()
		return flag.Op() == ir.Const && flag.IsConst("true") != guard.Holds
	})
}

// passed returns what the chain of calls gives a parameter, and is invalid for any other value.
func (v Value) passed() Value {
	var arg Value
	for v.Op() == ir.Param && v.Frame.Parent != nil && len(v.Supplied()) == 1 {
		v = v.Supplied()[0]
		arg = v
	}
	return arg
}
