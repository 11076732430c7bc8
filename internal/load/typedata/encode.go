package typedata

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
)

// Encode stores a package that was checked without function bodies. fileOf gives
// the number of the file that holds a position, or -1.
func Encode(pkg *types.Package, fileOf func(token.Pos) int) ([]byte, error) {
	e := &encoder{fileOf: fileOf}
	e.packages.index(nil)
	e.packages.index(pkg)
	for _, name := range pkg.Scope().Names() {
		e.locals.index(pkg.Scope().Lookup(name))
	}
	var bodies []byte
	lengths := e.section(func() {
		for _, object := range e.locals.items {
			body := e.section(func() { e.body(object) })
			e.number(len(body))
			bodies = append(bodies, body...)
		}
	})
	tables := e.section(func() {
		writeList(e, pkg.Imports(), func(p *types.Package) { e.text(p.Path()) })
		foreign := e.section(func() {
			writeList(e, e.foreign.items, func(name *types.TypeName) {
				e.pkg(name.Pkg())
				e.text(name.Name())
			})
		})
		writeList(e, e.packages.items[2:], func(p *types.Package) { e.text(p.Path()) })
		e.out = append(e.out, foreign...)
		writeList(e, e.locals.items, e.header)
	})
	writeList(e, e.strings.items, func(s string) { e.number(len(s)) })
	for _, s := range e.strings.items {
		e.out = append(e.out, s...)
	}
	return slices.Concat(e.out, tables, lengths, bodies), e.err
}

// A table numbers values in the order in which they are first seen.
type table[T comparable] struct {
	items   []T
	numbers map[T]int
}

func (t *table[T]) index(item T) int {
	n, ok := t.numbers[item]
	if !ok {
		if t.numbers == nil {
			t.numbers = map[T]int{}
		}
		n = len(t.items)
		t.items, t.numbers[item] = append(t.items, item), n
	}
	return n
}

type encoder struct {
	out      []byte
	err      error
	fileOf   func(token.Pos) int
	strings  table[string]
	packages table[*types.Package]
	locals   table[types.Object]
	foreign  table[*types.TypeName]
	// parameters are the type parameters of the declaration being written.
	parameters []*types.TypeParam
}

// section returns what write writes.
func (e *encoder) section(write func()) []byte {
	outer := e.out
	e.out = nil
	write()
	section := e.out
	e.out = outer
	return section
}

func (e *encoder) number(n int)             { e.out = binary.AppendUvarint(e.out, uint64(n)) }
func (e *encoder) text(s string)            { e.number(e.strings.index(s)) }
func (e *encoder) pkg(p *types.Package)     { e.number(e.packages.index(p)) }
func (e *encoder) file(pos token.Pos)       { e.number(e.fileOf(pos) + 1) }
func (e *encoder) refuse(what fmt.Stringer) { e.err = fmt.Errorf("cannot store %s", what) }

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func writeList[T any](e *encoder, items []T, write func(T)) {
	e.number(len(items))
	for _, item := range items {
		write(item)
	}
}

func kindOf(object types.Object) (kind int, parameters *types.TypeParamList) {
	switch object := object.(type) {
	case *types.Func:
		return objectFunc, object.Signature().TypeParams()
	case *types.Var:
		return objectVar, nil
	case *types.Const:
		return objectConst, nil
	}
	switch t := object.Type().(type) {
	case *types.Alias:
		return objectAlias, t.TypeParams()
	case *types.Named:
		return objectNamed, t.TypeParams()
	}
	return objectAlias, nil
}

func (e *encoder) header(object types.Object) {
	kind, parameters := kindOf(object)
	e.number(kind)
	e.text(object.Name())
	e.file(object.Pos())
	e.parameterNames(parameters)
}

func (e *encoder) parameterNames(list *types.TypeParamList) {
	writeList(e, slices.Collect(list.TypeParams()), func(p *types.TypeParam) { e.text(p.Obj().Name()) })
}

func (e *encoder) constraints(list *types.TypeParamList) {
	e.parameters = slices.Collect(list.TypeParams())
	for i, p := range e.parameters {
		// Parameters that share a constraint print as a group.
		if i > 0 && p.Constraint() == e.parameters[i-1].Constraint() {
			e.number(typeNone)
		} else {
			e.typ(p.Constraint())
		}
	}
}

func (e *encoder) body(object types.Object) {
	kind, parameters := kindOf(object)
	e.constraints(parameters)
	switch t := object.Type(); kind {
	case objectFunc:
		e.signature(t.(*types.Signature))
	case objectVar:
		e.typ(t)
	case objectConst:
		e.typ(t)
		e.value(object.(*types.Const).Val())
	case objectAlias:
		if alias, ok := t.(*types.Alias); ok {
			e.typ(alias.Rhs())
		} else {
			e.refuse(object)
		}
	case objectNamed:
		if t.(*types.Named).Obj() != object {
			e.refuse(object)
		}
		e.typ(t.Underlying())
		writeList(e, slices.Collect(t.(*types.Named).Methods()), e.method)
	}
}

func (e *encoder) method(m *types.Func) {
	signature := m.Signature()
	if signature.TypeParams().Len() > 0 {
		e.refuse(m)
	}
	e.text(m.Name())
	e.file(m.Pos())
	e.parameterNames(signature.RecvTypeParams())
	e.constraints(signature.RecvTypeParams())
	e.variable(signature.Recv())
	e.signature(signature)
}

func (e *encoder) value(v constant.Value) {
	if v.Kind() == constant.Complex {
		e.number(valueComplex)
		e.value(constant.Real(v))
		e.value(constant.Imag(v))
		return
	}
	switch x := constant.Val(v).(type) {
	case bool:
		e.number(valueBool)
		e.flag(x)
	case string:
		e.number(valueString)
		e.text(x)
	case int64, *big.Int:
		e.number(valueInt)
		e.text(v.ExactString())
	case *big.Rat:
		e.number(valueRat)
		e.text(x.String())
	case *big.Float:
		e.number(valueFloat)
		e.text(x.Text('p', 0))
	default:
		e.refuse(v)
	}
}
