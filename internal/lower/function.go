package lower

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// body lowers one function.
type body struct {
	*lowerer
	src  *ssa.Function
	fn   *ir.Func
	refs map[ssa.Value]ir.Ref
	// lists maps a slice of a fresh array to the array's elements, and folded holds
	// the instructions that this makes needless.
	lists  map[ssa.Value][]ssa.Value
	folded map[ssa.Instruction]bool
	// wrappers counts the method values, each of which gets a function of its own.
	wrappers int
}

func funcID(fn *ssa.Function) string {
	if origin := fn.Origin(); origin != nil {
		fn = origin
	}
	if obj, ok := fn.Object().(*types.Func); ok && obj.Name() != "init" && fn.Parent() == nil {
		return obj.Origin().FullName()
	}
	return fn.String()
}

// function lowers src. at stands in for the position of a function that has no source.
func (l *lowerer) function(src *ssa.Function, id string, parent *ir.Func, at token.Pos) {
	if len(src.Blocks) == 0 {
		return
	}
	start, end := at, at
	if syntax := src.Syntax(); syntax != nil {
		start, end = syntax.Pos(), syntax.End()
	}
	fn := &ir.Func{
		ID: id, Name: src.Name(), Package: l.pkg.Path(), File: l.fset.Position(start).Filename, Pos: l.pos(start, end),
		Test: l.inTest(start), Generated: l.generated(start), Synthetic: src.Synthetic != "" && parent != nil,
		Params: len(src.Params), Free: len(src.FreeVars),
	}
	switch recv := src.Signature.Recv(); {
	case parent != nil:
		fn.Name, fn.Recv, fn.Parent = parent.Name, parent.Recv, parent.ID
	case recv != nil:
		fn.Recv = kube.TypeName(recv.Type())
		fn.Name = ir.ShortName(fn.Recv) + "." + fn.Name
	default:
		fn.Name, _, _ = strings.Cut(fn.Name, "#")
	}
	for result := range src.Signature.Results().Variables() {
		fn.Results = append(fn.Results, l.types.of(result.Type()))
	}
	if syntax := src.Syntax(); syntax != nil {
		for _, loop := range loopStatements(syntax) {
			fn.Statements = append(fn.Statements, l.pos(loop.Pos(), loop.End()))
		}
	}
	b := &body{lowerer: l, src: src, fn: fn, refs: map[ssa.Value]ir.Ref{}}
	if size := b.number(); size > MaxInstructions {
		message := fmt.Sprintf("not analysed: it has %d instructions, and the limit is %d", size, MaxInstructions)
		l.report(&ast.Ident{NamePos: start}, fn.Name, message, false)
		return
	}
	l.out.Funcs = append(l.out.Funcs, fn)
	b.fill()
	for _, literal := range src.AnonFuncs {
		l.function(literal, funcID(literal), fn, start)
	}
}

// number gives every instruction its place, which operands need before they are filled in.
func (b *body) number() int {
	b.foldLists()
	next := ir.Ref(len(b.src.Params) + len(b.src.FreeVars))
	b.fn.Blocks = make([]ir.Block, len(b.src.Blocks))
	for i, block := range b.src.Blocks {
		out := &b.fn.Blocks[i]
		out.Start = next
		for _, in := range block.Instrs {
			if b.folded[in] {
				continue
			}
			if value, ok := in.(ssa.Value); ok {
				b.refs[value] = next
			}
			next++
		}
		out.End, out.Succs, out.Preds = next, indices(block.Succs), indices(block.Preds)
	}
	return int(next)
}

func indices(blocks []*ssa.BasicBlock) []int32 {
	var out []int32
	for _, block := range blocks {
		out = append(out, int32(block.Index))
	}
	return out
}

func (b *body) fill() {
	size := b.fn.Blocks[len(b.fn.Blocks)-1].End
	b.fn.Instrs = make([]ir.Instr, size, size+size/3)
	next := ir.Ref(0)
	declare := func(op ir.Op, v ssa.Value) {
		b.fn.Instrs[next], b.refs[v] = ir.Instr{Op: op, Block: -1, Type: b.types.of(v.Type()), Name: v.Name()}, next
		next++
	}
	for _, param := range b.src.Params {
		declare(ir.Param, param)
	}
	for _, free := range b.src.FreeVars {
		declare(ir.FreeVar, free)
	}
	for i, block := range b.src.Blocks {
		for _, in := range block.Instrs {
			if !b.folded[in] {
				out := b.instruction(in)
				out.Block = int32(i)
				b.fn.Instrs[next] = out
				next++
			}
		}
	}
	b.fn.Instrs = slices.Clone(b.fn.Instrs)
}

// foldLists finds the arrays that exist only to be filled and sliced.
func (b *body) foldLists() {
	b.lists, b.folded = map[ssa.Value][]ssa.Value{}, map[ssa.Instruction]bool{}
	for _, block := range b.src.Blocks {
		for _, in := range block.Instrs {
			slice, ok := in.(*ssa.Slice)
			if !ok {
				continue
			}
			if array, ok := slice.X.(*ssa.Alloc); ok && (array.Comment == "varargs" || array.Comment == "slicelit") {
				b.foldList(slice, array)
			}
		}
	}
}

func (b *body) foldList(slice *ssa.Slice, array *ssa.Alloc) {
	var elements []ssa.Value
	parts := []ssa.Instruction{array}
	for _, user := range *array.Referrers() {
		if user == slice {
			continue
		}
		address, ok := user.(*ssa.IndexAddr)
		if !ok || len(*address.Referrers()) != 1 {
			return
		}
		store, ok := (*address.Referrers())[0].(*ssa.Store)
		if !ok {
			return
		}
		elements, parts = append(elements, store.Val), append(parts, address, store)
	}
	b.lists[slice] = elements
	for _, part := range parts {
		b.folded[part] = true
	}
}

const longestConstant = 1000

// ref returns the place of v. Constants, globals and functions are added after the blocks.
func (b *body) ref(v ssa.Value) ir.Ref {
	if ref, ok := b.refs[v]; ok {
		return ref
	}
	out := ir.Instr{Block: -1, Type: b.types.of(v.Type())}
	switch v := v.(type) {
	case *ssa.Const:
		out.Op = ir.Const
		switch {
		case v.Value == nil:
			out.Flags = ir.Zero
		case v.Value.Kind() == constant.String:
			text := constant.StringVal(v.Value)
			out.Name = text[:min(len(text), longestConstant)]
		default:
			out.Name = v.Value.String()
		}
	case *ssa.Global:
		out.Op, out.Name = ir.Global, v.String()
		if v.Object() != nil {
			symbol := kube.SymbolOf(v.Object())
			out.Name = symbol.Package + "." + symbol.Name
		}
	case *ssa.Function:
		out.Op, out.Name = ir.FuncRef, b.mention(v, token.NoPos)
	}
	b.fn.Instrs = append(b.fn.Instrs, out)
	b.refs[v] = ir.Ref(len(b.fn.Instrs) - 1)
	return b.refs[v]
}

// mention returns the ID of a function that is used as a value.
func (b *body) mention(fn *ssa.Function, at token.Pos) string {
	if !strings.HasSuffix(fn.Name(), "$bound") && !strings.HasSuffix(fn.Name(), "$thunk") {
		return funcID(fn)
	}
	if !at.IsValid() {
		at = b.src.Pos()
	}
	b.wrappers++
	id := fmt.Sprintf("%s$method%d", b.fn.ID, b.wrappers)
	b.function(fn, id, b.fn, at)
	return id
}

func (b *body) args(values ...ssa.Value) []ir.Ref {
	if len(values) == 0 {
		return nil
	}
	refs := make([]ir.Ref, len(values))
	for i, v := range values {
		refs[i] = b.ref(v)
	}
	return refs
}
