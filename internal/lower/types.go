package lower

import (
	"go/types"
	"hash/fnv"
	"io"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

type typeTable struct {
	exact      map[types.Type]*ir.Type
	identical  typeutil.Map
	signatures map[*types.Func]uint32
}

func (tt *typeTable) of(t types.Type) *ir.Type {
	if t == nil {
		return ir.NoType
	}
	if known, ok := tt.exact[t]; ok {
		return known
	}
	if tt.exact == nil {
		tt.exact = map[types.Type]*ir.Type{}
	}
	switch t.(type) {
	case *types.Basic, *types.Named, *types.Alias, *types.Pointer, *types.Slice, *types.Array, *types.Map, *types.Chan,
		*types.Signature, *types.Struct, *types.Interface, *types.TypeParam:
	case *types.Tuple:
		// Not hashed: a member may be one of go/ssa's own types.
		out := &ir.Type{}
		tt.describe(out, t)
		tt.exact[t] = out
		return out
	default:
		return ir.NoType
	}
	if pointer, ok := t.(*types.Pointer); ok && tt.foreign(pointer.Elem()) {
		return ir.NoType
	}
	out, ok := tt.identical.At(t).(*ir.Type)
	if !ok {
		out = &ir.Type{Name: kube.TypeName(t)}
		tt.identical.Set(t, out)
		tt.describe(out, t)
	}
	tt.exact[t] = out
	return out
}

// foreign reports whether t is one of go/ssa's own types, which go/types cannot handle.
func (tt *typeTable) foreign(t types.Type) bool { return tt.of(t) == ir.NoType }

func (tt *typeTable) describe(out *ir.Type, t types.Type) {
	holds := func(kind ir.Kind, elem types.Type) { out.Kind, out.Elems = kind, []*ir.Type{tt.of(elem)} }
	switch under := t.Underlying().(type) {
	case *types.Basic:
		out.Kind = basicKind(under)
	case *types.Struct:
		out.Kind = ir.Struct
	case *types.Signature:
		out.Kind = ir.Function
	case *types.Interface:
		out.Kind = ir.Interface
	case *types.Pointer:
		holds(ir.Pointer, under.Elem())
	case *types.Slice:
		holds(ir.Slice, under.Elem())
	case *types.Array:
		holds(ir.Slice, under.Elem())
	case *types.Map:
		holds(ir.Map, under.Elem())
	case *types.Chan:
		holds(ir.Chan, under.Elem())
	case *types.Tuple:
		out.Kind = ir.Tuple
		for member := range under.Variables() {
			out.Elems = append(out.Elems, tt.of(member.Type()))
		}
		return
	}
	if out.Name != "" || out.Kind == ir.Interface {
		out.Error = types.Implements(t, errorInterface)
		out.Unwraps = out.Error && (hasMethod(t, "Unwrap") || hasMethod(t, "Status") || hasMethod(t, "As"))
		out.Object = hasMethod(t, "DeepCopyObject") || out.Kind == ir.Interface && hasMethod(t, "GetResourceVersion")
	}
}

var errorInterface, _ = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func basicKind(t *types.Basic) ir.Kind {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return ir.Bool
	case info&types.IsInteger != 0:
		return ir.Int
	case info&types.IsString != 0:
		return ir.String
	}
	return ir.Opaque
}

func hasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := found.(*types.Func)
	return ok
}

// invoked returns an interface type with its methods filled in.
func (tt *typeTable) invoked(t types.Type) *ir.Type {
	out := tt.of(t)
	if out.Methods == nil && out != ir.NoType {
		out.Methods = tt.methods(t)
	}
	return out
}

func (tt *typeTable) methods(t types.Type) []ir.Method {
	var methods []ir.Method
	for selection := range types.NewMethodSet(t).Methods() {
		fn, ok := selection.Obj().(*types.Func)
		if !ok {
			continue
		}
		method := ir.Method{Name: fn.Name(), Signature: tt.signature(fn), Promoted: len(selection.Index()) > 1}
		if !types.IsInterface(fn.Signature().Recv().Type()) {
			method.Func = fn.Origin().FullName()
		}
		methods = append(methods, method)
	}
	return methods
}

// signature hashes the parameter and result types so that equal ones agree across packages.
func (tt *typeTable) signature(fn *types.Func) uint32 {
	if sum, ok := tt.signatures[fn]; ok {
		return sum
	}
	hash := fnv.New32a()
	sum := uint32(0)
	if spell(hash, fn.Signature()) {
		sum = hash.Sum32() | 1
	}
	if tt.signatures == nil {
		tt.signatures = map[*types.Func]uint32{}
	}
	tt.signatures[fn] = sum
	return sum
}

// spell writes t without aliases or parameter names, and fails on a type parameter.
func spell(w io.Writer, t types.Type) bool {
	say := func(text string) { _, _ = io.WriteString(w, text) }
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return false
	case *types.Named:
		say(kube.TypeName(t))
	case *types.Basic:
		say(types.Typ[t.Kind()].Name())
	case *types.Signature:
		say("func")
		return spell(w, t.Params()) && spell(w, t.Results())
	case *types.Tuple:
		for member := range t.Variables() {
			if say(","); !spell(w, member.Type()) {
				return false
			}
		}
		say(";")
	case interface{ Elem() types.Type }:
		say("*")
		return spell(w, t.Elem())
	}
	return true
}
