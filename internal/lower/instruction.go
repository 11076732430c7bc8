package lower

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

var unaryOps = map[token.Token]ir.Op{token.MUL: ir.Load, token.NOT: ir.Not, token.ARROW: ir.Recv}

func plainOp(in ssa.Instruction) ir.Op {
	switch in.(type) {
	case *ssa.Store:
		return ir.Store
	case *ssa.IndexAddr, *ssa.Index:
		return ir.Elem
	case *ssa.ChangeType, *ssa.Convert, *ssa.MultiConvert, *ssa.ChangeInterface, *ssa.SliceToArrayPointer, *ssa.Range:
		return ir.Copy
	case *ssa.MakeInterface:
		return ir.Box
	case *ssa.Phi:
		return ir.Phi
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan:
		return ir.Make
	case *ssa.MapUpdate:
		return ir.Put
	case *ssa.RunDefers:
		return ir.RunDefers
	case *ssa.Send:
		return ir.Send
	case *ssa.Next:
		return ir.Next
	case *ssa.If:
		return ir.If
	case *ssa.Jump:
		return ir.Jump
	case *ssa.Return:
		return ir.Return
	case *ssa.Panic:
		return ir.Panic
	}
	return ir.Other
}

func flagIf(set bool, flag ir.Flags) ir.Flags {
	if set {
		return flag
	}
	return 0
}

func (b *body) instruction(in ssa.Instruction) ir.Instr {
	out := ir.Instr{Type: ir.NoType, Pos: b.pos(in.Pos(), in.Pos())}
	if value, ok := in.(ssa.Value); ok {
		out.Type = b.types.of(value.Type())
	}
	switch in := in.(type) {
	case ssa.CallInstruction:
		b.call(&out, in)
	case *ssa.Alloc:
		out.Op, out.Name = ir.Alloc, in.Comment
	case *ssa.UnOp:
		out.Op = unaryOps[in.Op]
		out.Args, out.Flags = b.args(in.X), flagIf(in.CommaOk, ir.CommaOK)
	case *ssa.BinOp:
		out.Op, out.Index, out.Args = ir.Binary, int32(in.Op), b.args(in.X, in.Y)
	case *ssa.FieldAddr:
		b.field(&out, ir.FieldAddr, in.X, in.Field)
	case *ssa.Field:
		b.field(&out, ir.Field, in.X, in.Field)
	case *ssa.Lookup:
		out.Op, out.Args, out.Flags = ir.Elem, b.args(in.X, in.Index), flagIf(in.CommaOk, ir.CommaOK)
	case *ssa.TypeAssert:
		out.Op, out.Args, out.Flags = ir.Assert, b.args(in.X), flagIf(in.CommaOk, ir.CommaOK)
	case *ssa.Extract:
		out.Op, out.Index, out.Args = ir.Extract, int32(in.Index), b.args(in.Tuple)
	case *ssa.Slice:
		if elements, ok := b.lists[in]; ok {
			out.Op, out.Args = ir.List, b.args(elements...)
		} else {
			out.Op, out.Args = ir.Copy, b.args(in.X)
		}
	case *ssa.MakeClosure:
		if fn, ok := in.Fn.(*ssa.Function); ok {
			out.Op, out.Name, out.Args = ir.Closure, b.mention(fn, in.Pos()), b.args(in.Bindings...)
		}
	case *ssa.Select:
		b.selection(&out, in)
	default:
		out.Op = plainOp(in)
		for _, operand := range in.Operands(nil) {
			if *operand != nil {
				out.Args = append(out.Args, b.ref(*operand))
			}
		}
	}
	return out
}

func (b *body) selection(out *ir.Instr, in *ssa.Select) {
	out.Op, out.Index, out.Flags = ir.Select, int32(len(in.States)), flagIf(in.Blocking, ir.Blocking)
	for _, state := range in.States {
		out.Args = append(out.Args, b.ref(state.Chan))
	}
	for _, state := range in.States {
		if state.Send != nil {
			out.Args = append(out.Args, b.ref(state.Send))
		}
	}
}

func (b *body) field(out *ir.Instr, op ir.Op, x ssa.Value, index int) {
	out.Op, out.Args = op, b.args(x)
	owner := x.Type()
	if pointer, ok := owner.Underlying().(*types.Pointer); ok {
		owner = pointer.Elem()
	}
	fields, ok := owner.Underlying().(*types.Struct)
	if !ok {
		out.Name = "?" // a field of a type parameter
		return
	}
	out.Name, out.Owner = fields.Field(index).Name(), b.types.of(owner).Name
	out.Flags = flagIf(fields.Field(index).Embedded(), ir.Embedded) |
		flagIf(strings.Contains(fields.Tag(index), `patchStrategy:"merge`), ir.MergeKey)
}

func (b *body) call(out *ir.Instr, in ssa.CallInstruction) {
	common, call := in.Common(), &ir.Call{}
	out.Op, out.Call = ir.CallOp, call
	switch in.(type) {
	case *ssa.Go:
		out.Op = ir.Go
	case *ssa.Defer:
		out.Op = ir.Defer
	}
	operands := common.Args
	var recv types.Type
	switch callee := common.Value.(type) {
	case *ssa.Builtin:
		call.Mode, call.Callee.Name = ir.Builtin, callee.Name()
	case *ssa.Function:
		out.Name = b.mention(callee, in.Pos())
		if obj := callee.Object(); obj != nil {
			call.Callee = kube.SymbolOf(obj)
		}
		if callee.Signature.Recv() != nil {
			recv = operands[0].Type()
		}
	default:
		call.Mode, operands = ir.Dynamic, append([]ssa.Value{callee}, operands...)
		if common.IsInvoke() {
			recv = callee.Type()
			call.Mode, call.Callee, call.Interface = ir.Invoke, kube.SymbolOf(common.Method), b.types.invoked(recv)
		} else if load, ok := callee.(*ssa.UnOp); ok {
			if global, ok := load.X.(*ssa.Global); ok && global.Object() != nil {
				call.Callee = kube.SymbolOf(global.Object())
			}
		}
	}
	out.Args = b.args(operands...)
	syntax := b.notes.calls[common.Pos()]
	if syntax != nil {
		out.Pos = b.pos(syntax.Pos(), syntax.End())
		out.Flags = flagIf(b.notes.blank[common.Pos()], ir.Blank)
	}
	if call.Mode == ir.Builtin {
		return
	}
	call.Model = kube.Lookup(call.Callee)
	if call.Request = kube.Classify(call.Callee, recv, common.Signature()); call.Request.Verb == kube.NoVerb {
		call.Request = kube.Request{}
		return
	}
	call.Label = call.Callee.Name
	if syntax == nil {
		return
	}
	switch via := receiverCall(syntax); {
	case via != "" && call.Request.Client == kube.Runtime && call.Request.Subresource:
		call.Label = via + "()." + call.Label
	case via != "" && (call.Request.Client == kube.Typed || call.Request.Client == kube.Lister):
		call.Label = via + "." + call.Label
	}
	index := int(call.Request.Object)
	if recv != nil {
		index--
	}
	if index >= 0 && index < len(syntax.Args) {
		call.Subject = subjectOf(syntax.Args[index])
	}
}
