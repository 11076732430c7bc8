package graph

import (
	"go/token"
	"iter"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Value is a value or an instruction in a frame. The zero Value is invalid.
type Value struct {
	Frame *Frame
	Ref   ir.Ref
}

var nothing = ir.Instr{Block: -1, Type: ir.NoType}

// Valid reports whether v stands for something.
func (v Value) Valid() bool { return v.Frame != nil }

// Instr returns the instruction, or an empty one for an invalid Value.
func (v Value) Instr() *ir.Instr {
	if v.Frame == nil {
		return &nothing
	}
	return &v.Frame.Fn.Instrs[v.Ref]
}

// Op returns the operation.
func (v Value) Op() ir.Op { return v.Instr().Op }

// Type returns the type of the value.
func (v Value) Type() *ir.Type { return v.Instr().Type }

// Site returns the instruction without its frame.
func (v Value) Site() ir.Site {
	if v.Frame == nil {
		return ir.Site{}
	}
	return ir.Site{Func: v.Frame.Fn, Ref: v.Ref}
}

// Span returns the place in the source, which is zero for an invalid Value.
func (v Value) Span() finding.Span {
	if v.Frame == nil {
		return finding.Span{}
	}
	in := v.Instr()
	if in.Pos.Line == 0 && len(in.Args) > 0 && in.Op != ir.Phi && in.Call == nil {
		return v.Arg(0).Span()
	}
	return v.Frame.Fn.Span(in.Pos)
}

// Arg returns an argument of the instruction, or an invalid Value.
func (v Value) Arg(i int) Value { return v.pick(v.Instr().Args, i) }

// Args yields the arguments of the instruction.
func (v Value) Args() iter.Seq[Value] { return v.Frame.each(v.Instr().Args) }

// Operand returns an argument of a call, the receiver first, or an invalid Value.
func (v Value) Operand(i int) Value { return v.pick(v.Instr().Operands(), i) }

// Operands yields the arguments of a call, the receiver first.
func (v Value) Operands() iter.Seq[Value] { return v.Frame.each(v.Instr().Operands()) }

func (v Value) pick(refs []ir.Ref, i int) Value {
	if i < 0 || i >= len(refs) {
		return Value{}
	}
	return Value{v.Frame, refs[i]}
}

// Users yields the instructions that read v.
func (v Value) Users() iter.Seq[Value] { return v.Frame.each(v.Frame.Fn.Shape().Users[v.Ref]) }

// StoresTo returns the stores whose address is v itself.
func (v Value) StoresTo() []Value {
	var stores []Value
	for user := range v.Users() {
		if user.Op() == ir.Store && user.Arg(0) == v {
			stores = append(stores, user)
		}
	}
	return stores
}

// Bare strips conversions.
func (v Value) Bare() Value {
	for v.Op() == ir.Copy || v.Op() == ir.Box {
		v = v.Arg(0)
	}
	return v
}

// Producer returns the call that v is a result of, or an invalid Value.
func (v Value) Producer() Value {
	if v.Op() == ir.Extract {
		v = v.Arg(0)
	}
	if v.Op() != ir.CallOp {
		return Value{}
	}
	return v
}

// Callee names what a call calls, and is zero for anything else.
func (v Value) Callee() kube.Symbol {
	if call := v.Instr().Call; call != nil {
		return call.Callee
	}
	return kube.Symbol{}
}

// Builtin reports whether v calls the named function of Go's own.
func (v Value) Builtin(name string) bool {
	call := v.Instr().Call
	return call != nil && call.Mode == ir.Builtin && call.Callee.Name == name
}

// Model describes the library function that v calls.
func (v Value) Model() kube.Model {
	call := v.Instr().Call
	if call == nil {
		return kube.Model{}
	}
	if declared := v.Frame.Prog.declared; len(declared) > 0 {
		if model, ok := declared[call.Callee]; ok {
			return model
		}
	}
	return call.Model
}

// Request describes the client call that v is. A method of the user's that only
// looks like a client's is none: its body tells more.
func (v Value) Request() kube.Request {
	in := v.Instr()
	if in.Call == nil || in.Call.Request.Verb == kube.NoVerb {
		return kube.Request{}
	}
	if in.Call.Mode == ir.Static {
		if fn := v.Frame.Prog.Func(in.Name); fn != nil && !fn.Generated && v.Frame.Prog.Effects(fn).Has(Reads|Writes) {
			return kube.Request{}
		}
	}
	return in.Call.Request
}

// Wrapped returns the only error that v is made from, if v is a call that only wraps it.
func (v Value) Wrapped() Value {
	if v.Op() != ir.CallOp || !v.Type().Error || v.Model().Role != kube.Wraps && (len(v.Targets().Direct()) == 0 || v.Effects().Has(^(Logs|Renews))) {
		return Value{}
	}
	var inner Value
	for operand := range v.Operands() {
		if operand.Type().Error {
			if inner.Valid() {
				return Value{}
			}
			inner = operand
		}
	}
	return inner
}

// IsNil reports whether v is the constant nil or a zero struct.
func (v Value) IsNil() bool { return v.Op() == ir.Const && v.Instr().Flags&ir.Zero != 0 }

// IsConst reports whether v is the constant with this text.
func (v Value) IsConst(text string) bool {
	return v.Op() == ir.Const && !v.IsNil() && v.Instr().Name == text
}

// IsNotEqual reports whether v is a comparison with !=.
func (v Value) IsNotEqual() bool {
	return v.Op() == ir.Binary && token.Token(v.Instr().Index) == token.NEQ
}
