package typedata

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
)

// Data is a stored package whose imports are known and whose rest is unread.
type Data struct {
	// Imports are the paths of the packages that Decode needs.
	Imports []string

	strings []string
	rest    []byte
}

// Open reads the start of what Encode wrote.
func Open(encoded []byte) (data *Data, err error) {
	defer recoverAs(&err)
	d := &decoder{in: encoded}
	lengths, total := readList(d, d.count), 0
	for _, n := range lengths {
		total += n
	}
	all := string(d.take(total))
	d.strings = make([]string, len(lengths))
	for i, n := range lengths {
		d.strings[i], all = all[:n], all[n:]
	}
	imports := readList(d, d.text)
	return &Data{Imports: imports, strings: d.strings, rest: d.in}, nil
}

// Decode fills pkg, which is new and has its imports set. files holds a position
// for each file number.
func (data *Data) Decode(pkg *types.Package, files []token.Pos) (err error) {
	defer recoverAs(&err)
	d := &decoder{in: data.rest, strings: data.strings, files: append([]token.Pos{token.NoPos}, files...)}
	find := packageFinder(pkg)
	d.packages = append([]*types.Package{nil, pkg}, readList(d, func() *types.Package { return find(d.text()) })...)
	d.foreign = readList(d, func() types.Type {
		scope := types.Universe
		if p := d.pkg(); p != nil {
			scope = p.Scope()
		}
		return scope.Lookup(d.text()).(*types.TypeName).Type()
	})
	d.locals = readList(d, d.header)
	for i, n := range readCounted(len(d.locals), d.count) {
		d.locals[i].body = d.take(n)
	}
	for _, l := range d.locals {
		d.define(l)
		pkg.Scope().Insert(l.object)
	}
	// These look into other types, so all must be there first. They also fill
	// the last lazy fields, after which the package is safe to share.
	for _, finish := range d.later {
		finish()
	}
	for _, i := range d.interfaces {
		i.Complete()
	}
	pkg.MarkComplete()
	return nil
}

// recoverAs spares a check at every read: damaged data runs into an index out of
// range, a failed assertion, or an argument that go/types refuses.
func recoverAs(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("damaged type data: %v", r)
	}
}

// packageFinder searches the imports breadth first, and only as far as needed.
func packageFinder(pkg *types.Package) func(path string) *types.Package {
	found := map[string]*types.Package{}
	queue := []*types.Package{pkg}
	return func(path string) *types.Package {
		for ; found[path] == nil; queue = queue[1:] {
			for _, imported := range queue[0].Imports() {
				if found[imported.Path()] == nil {
					found[imported.Path()] = imported
					queue = append(queue, imported)
				}
			}
		}
		return found[path]
	}
}

// A local is an object of the package being read.
type local struct {
	kind       int
	name       string
	pos        token.Pos
	parameters []*types.TypeParam
	body       []byte // nil once its reading has begun
	object     types.Object
}

type decoder struct {
	in         []byte
	strings    []string
	files      []token.Pos
	packages   []*types.Package
	foreign    []types.Type
	locals     []*local
	parameters []*types.TypeParam
	later      []func()
	interfaces []*types.Interface
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.in)
	if size <= 0 {
		panic("bad number")
	}
	d.in = d.in[size:]
	return int(n)
}

// count reads a number of things that are still to come, which bounds it.
func (d *decoder) count() int {
	n := d.number()
	if n < 0 || n > len(d.in) {
		panic("bad count")
	}
	return n
}

func (d *decoder) take(n int) []byte {
	taken := d.in[:n:len(d.in)]
	d.in = d.in[n:]
	return taken
}

func (d *decoder) flag() bool          { return d.number() != 0 }
func (d *decoder) text() string        { return d.strings[d.number()] }
func (d *decoder) pkg() *types.Package { return d.packages[d.number()] }
func (d *decoder) file() token.Pos     { return d.files[d.number()] }
func (d *decoder) own() *types.Package { return d.packages[1] }

func readList[T any](d *decoder, read func() T) []T { return readCounted(d.count(), read) }

func readCounted[T any](n int, read func() T) []T {
	if n == 0 {
		return nil
	}
	items := make([]T, n)
	for i := range items {
		items[i] = read()
	}
	return items
}

// header makes a named type at once, so that every cycle can end at it.
func (d *decoder) header() *local {
	l := &local{kind: d.number(), name: d.text(), pos: d.file(), parameters: d.parameterNames()}
	if l.kind == objectNamed {
		name := types.NewTypeName(l.pos, d.own(), l.name, nil)
		types.NewNamed(name, nil, nil).SetTypeParams(l.parameters)
		l.object = name
	}
	return l
}

func (d *decoder) parameterNames() []*types.TypeParam {
	return readList(d, func() *types.TypeParam {
		return types.NewTypeParam(types.NewTypeName(token.NoPos, d.own(), d.text(), nil), nil)
	})
}

func (d *decoder) constraints(parameters []*types.TypeParam) {
	d.parameters = parameters
	var last types.Type
	for _, p := range parameters {
		if kind := d.number(); kind != typeNone {
			last = d.typeOfKind(kind)
		}
		constraint := last
		d.later = append(d.later, func() { p.SetConstraint(constraint) })
	}
}

// define reads an object's body. An alias is read where it is first used.
func (d *decoder) define(l *local) {
	if l.body == nil {
		return
	}
	in, parameters := d.in, d.parameters
	d.in, l.body = l.body, nil
	d.constraints(l.parameters)
	switch l.kind {
	case objectFunc:
		l.object = types.NewFunc(l.pos, d.own(), l.name, d.signature(nil, nil, l.parameters))
	case objectVar:
		l.object = types.NewVar(l.pos, d.own(), l.name, d.typ())
	case objectConst:
		l.object = types.NewConst(l.pos, d.own(), l.name, d.typ(), d.value())
	case objectAlias:
		name := types.NewTypeName(l.pos, d.own(), l.name, nil)
		types.NewAlias(name, d.typ()).SetTypeParams(l.parameters)
		l.object = name
	case objectNamed:
		named := l.object.Type().(*types.Named)
		named.SetUnderlying(d.typ())
		for range d.count() {
			named.AddMethod(d.method())
		}
	}
	d.in, d.parameters = in, parameters
}

func (d *decoder) method() *types.Func {
	name, pos, parameters := d.text(), d.file(), d.parameterNames()
	d.constraints(parameters)
	return types.NewFunc(pos, d.own(), name, d.signature(d.variable(types.RecvVar), parameters, nil))
}

func (d *decoder) value() constant.Value {
	switch d.number() {
	case valueBool:
		return constant.MakeBool(d.flag())
	case valueString:
		return constant.MakeString(d.text())
	case valueInt:
		x, _ := new(big.Int).SetString(d.text(), 10)
		return constant.Make(x)
	case valueRat:
		x, _ := new(big.Rat).SetString(d.text())
		return constant.Make(x)
	case valueFloat:
		const precision = 512 // that of go/constant
		x, _ := new(big.Float).SetPrec(precision).SetString(d.text())
		return constant.Make(x)
	case valueComplex:
		return constant.BinaryOp(d.value(), token.ADD, constant.MakeImag(d.value()))
	}
	panic("unknown form of constant")
}
