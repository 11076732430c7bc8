package typedata

import (
	"go/token"
	"go/types"
)

var basicAliases = map[types.BasicKind]types.Type{
	types.Byte: types.Universe.Lookup("byte").Type(),
	types.Rune: types.Universe.Lookup("rune").Type(),
}

func (d *decoder) typ() types.Type { return d.typeOfKind(d.number()) }

func (d *decoder) typeOfKind(kind int) types.Type {
	switch kind {
	case typeBasic:
		basic := types.Typ[d.number()]
		if d.flag() {
			return basicAliases[basic.Kind()].Underlying()
		}
		return basic
	case typeLocal:
		l := d.locals[d.number()]
		if l.kind == objectAlias {
			d.define(l)
		}
		return l.object.(*types.TypeName).Type()
	case typeForeign:
		return d.foreign[d.number()]
	case typeInstance:
		arguments := readList(d, d.typ)
		instance, err := types.Instantiate(nil, d.typ(), arguments, false)
		if err != nil {
			panic(err)
		}
		return instance
	case typeParameter:
		return d.parameters[d.number()]
	case typePointer:
		return types.NewPointer(d.typ())
	case typeSlice:
		return types.NewSlice(d.typ())
	case typeArray:
		length := d.number()
		return types.NewArray(d.typ(), int64(length))
	case typeMap:
		return types.NewMap(d.typ(), d.typ())
	case typeChan:
		return types.NewChan(types.ChanDir(d.number()), d.typ())
	case typeSignature:
		return d.signature(nil, nil, nil)
	case typeStruct:
		return d.structType()
	case typeInterface:
		t := types.NewInterfaceType(readList(d, d.abstractMethod), readList(d, d.typ))
		if d.flag() {
			t.MarkImplicit()
		}
		d.interfaces = append(d.interfaces, t)
		return t
	case typeAny:
		return anyInterface
	case typeUnion:
		return types.NewUnion(readList(d, func() *types.Term { return types.NewTerm(d.flag(), d.typ()) }))
	}
	panic("unknown kind of type")
}

func (d *decoder) structType() *types.Struct {
	n := d.count()
	fields, tags := make([]*types.Var, n), make([]string, n)
	for i := range n {
		fields[i], tags[i] = types.NewField(d.file(), d.pkg(), d.text(), d.typ(), d.flag()), d.text()
	}
	return types.NewStruct(fields, tags)
}

func (d *decoder) abstractMethod() *types.Func {
	pos, pkg, name := d.file(), d.pkg(), d.text()
	var receiver *types.Var
	if kind := d.number(); kind != typeNone {
		receiver = types.NewVar(token.NoPos, pkg, "", d.typeOfKind(kind))
		receiver.SetKind(types.RecvVar)
	}
	return types.NewFunc(pos, pkg, name, d.signature(receiver, nil, nil))
}

func (d *decoder) signature(receiver *types.Var, ofReceiver, own []*types.TypeParam) *types.Signature {
	return types.NewSignatureType(receiver, ofReceiver, own, d.tuple(types.ParamVar), d.tuple(types.ResultVar), d.flag())
}

func (d *decoder) tuple(kind types.VarKind) *types.Tuple {
	return types.NewTuple(readList(d, func() *types.Var { return d.variable(kind) })...)
}

func (d *decoder) variable(kind types.VarKind) *types.Var {
	v := types.NewVar(token.NoPos, d.pkg(), d.text(), d.typ())
	v.SetKind(kind)
	return v
}
