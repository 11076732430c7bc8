package typedata

import (
	"go/types"
	"slices"
)

func (e *encoder) typ(t types.Type) {
	if t == anyInterface {
		e.number(typeAny)
		return
	}
	switch t := t.(type) {
	case *types.Basic:
		e.number(typeBasic)
		e.number(int(t.Kind()))
		e.flag(t != types.Typ[t.Kind()]) // byte or rune
	case *types.Named:
		e.reference(t.Obj(), t.TypeArgs())
	case *types.Alias:
		e.reference(t.Origin().Obj(), t.TypeArgs())
	case *types.TypeParam:
		if !slices.Contains(e.parameters, t) {
			e.refuse(t)
		}
		e.number(typeParameter)
		e.number(t.Index())
	case *types.Pointer:
		e.number(typePointer)
		e.typ(t.Elem())
	case *types.Slice:
		e.number(typeSlice)
		e.typ(t.Elem())
	case *types.Array:
		e.number(typeArray)
		if e.number(int(t.Len())); t.Len() != int64(int(t.Len())) {
			e.refuse(t)
		}
		e.typ(t.Elem())
	case *types.Map:
		e.number(typeMap)
		e.typ(t.Key())
		e.typ(t.Elem())
	case *types.Chan:
		e.number(typeChan)
		e.number(int(t.Dir()))
		e.typ(t.Elem())
	case *types.Signature:
		e.number(typeSignature)
		e.signature(t)
	case *types.Struct:
		e.number(typeStruct)
		e.number(t.NumFields())
		for i := range t.NumFields() {
			e.file(t.Field(i).Pos())
			e.variable(t.Field(i))
			e.flag(t.Field(i).Embedded())
			e.text(t.Tag(i))
		}
	case *types.Interface:
		e.number(typeInterface)
		writeList(e, slices.Collect(t.ExplicitMethods()), e.abstractMethod)
		writeList(e, slices.Collect(t.EmbeddedTypes()), e.typ)
		e.flag(t.IsImplicit())
	case *types.Union:
		e.number(typeUnion)
		writeList(e, slices.Collect(t.Terms()), func(term *types.Term) {
			e.flag(term.Tilde())
			e.typ(term.Type())
		})
	default:
		e.refuse(t)
	}
}

func (e *encoder) reference(name *types.TypeName, arguments *types.TypeList) {
	if arguments.Len() > 0 {
		e.number(typeInstance)
		writeList(e, slices.Collect(arguments.Types()), e.typ)
	}
	if n, ok := e.locals.numbers[name]; ok {
		e.number(typeLocal)
		e.number(n)
		return
	}
	if name.Pkg() != nil && name.Pkg().Scope().Lookup(name.Name()) != name {
		e.refuse(name)
	}
	e.number(typeForeign)
	e.number(e.foreign.index(name))
}

// abstractMethod keeps a named receiver, which is part of the method's full name.
func (e *encoder) abstractMethod(m *types.Func) {
	e.file(m.Pos())
	e.pkg(m.Pkg())
	e.text(m.Name())
	if receiver, ok := m.Signature().Recv().Type().(*types.Named); ok {
		e.typ(receiver)
	} else {
		e.number(typeNone)
	}
	e.signature(m.Signature())
}

func (e *encoder) signature(s *types.Signature) {
	for _, tuple := range []*types.Tuple{s.Params(), s.Results()} {
		e.number(tuple.Len())
		for v := range tuple.Variables() {
			e.variable(v)
		}
	}
	e.flag(s.Variadic())
}

func (e *encoder) variable(v *types.Var) {
	e.pkg(v.Pkg())
	e.text(v.Name())
	e.typ(v.Type())
}
