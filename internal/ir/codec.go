package ir

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// The encoding is written by hand because encoding/gob is neither repeatable
// between processes nor fast enough for a run that should feel instant.

// Encode returns the same bytes for the same package.
func Encode(p *Package) []byte {
	c := &codec{stringIDs: map[string]int{}, typeIDs: map[*Type]int{}}
	c.pkg(p)
	return binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
}

var errDamaged = errors.New("stored package is damaged")

// Decode reads what Encode wrote.
func Decode(data []byte) (*Package, error) {
	n := len(data) - crc32.Size
	if n < 0 || crc32.ChecksumIEEE(data[:n]) != binary.LittleEndian.Uint32(data[n:]) {
		return nil, errDamaged
	}
	c, p := &codec{reading: true, data: data[:n]}, new(Package)
	if c.pkg(p); c.damaged || len(c.data) > 0 {
		return nil, errDamaged
	}
	return p, nil
}

// codec walks a package once for both directions, so that they cannot drift apart.
type codec struct {
	reading, damaged bool
	data             []byte
	stringIDs        map[string]int
	typeIDs          map[*Type]int
	strings          []string
	types            []*Type
}

type integer interface {
	~int | ~int8 | ~int32 | ~uint8 | ~uint32
}

func number[T integer](c *codec, v *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*v))
		return
	}
	x, n := binary.Varint(c.data)
	if n <= 0 {
		c.damaged, c.data = true, nil
		return
	}
	*v, c.data = T(x), c.data[n:]
}

// count moves a length or an index, and refuses one above most.
func (c *codec) count(n, most int) int {
	number(c, &n)
	if c.reading && (n < 0 || n > most) {
		c.damaged, c.data = true, nil
		return 0
	}
	return n
}

func list[T any](c *codec, items *[]T, each func(*codec, *T)) {
	if n := c.count(len(*items), len(c.data)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		each(c, &(*items)[i])
	}
}

func (c *codec) bools(flags ...*bool) {
	bits := 0
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	number(c, &bits)
	for i, flag := range flags {
		if c.reading {
			*flag = bits&(1<<i) != 0
		}
	}
}

func (c *codec) texts(texts ...*string) {
	for _, s := range texts {
		if c.reading {
			*s = c.readText()
		} else {
			c.writeText(*s)
		}
	}
}

// writeText writes zero and the bytes the first time, and the string's number later.
func (c *codec) writeText(s string) {
	if id := c.count(c.stringIDs[s], 0); id == 0 {
		c.stringIDs[s] = len(c.stringIDs) + 1
		c.count(len(s), 0)
		c.data = append(c.data, s...)
	}
}

func (c *codec) readText() string {
	if id := c.count(0, len(c.strings)); id > 0 {
		return c.strings[id-1]
	}
	n := c.count(0, len(c.data))
	if n > len(c.data) {
		c.damaged = true
		return ""
	}
	s := string(c.data[:n])
	c.data, c.strings = c.data[n:], append(c.strings, s)
	return s
}

func (c *codec) typ(ref **Type) {
	if id := c.count(c.typeIDs[*ref], len(c.types)); id > 0 {
		if c.reading {
			*ref = c.types[id-1]
		}
		return
	}
	if c.reading {
		*ref = new(Type)
		c.types = append(c.types, *ref)
	} else {
		c.typeIDs[*ref] = len(c.typeIDs) + 1
	}
	t := *ref
	c.texts(&t.Name)
	number(c, &t.Kind)
	c.bools(&t.Error, &t.Unwraps, &t.Object)
	list(c, &t.Elems, (*codec).typ)
	list(c, &t.Methods, (*codec).method)
}

func (c *codec) method(m *Method) {
	c.texts(&m.Name, &m.Func)
	number(c, &m.Signature)
	c.bools(&m.Promoted)
}

func (c *codec) pos(p *Pos) {
	if number(c, &p.Line); p.Line > 0 {
		number(c, &p.Col)
		number(c, &p.EndLine)
		number(c, &p.EndCol)
	}
}

func (c *codec) pkg(p *Package) {
	c.texts(&p.Path)
	list(c, &p.Imports, func(c *codec, path *string) { c.texts(path) })
	list(c, &p.Funcs, (*codec).fn)
	list(c, &p.Named, func(c *codec, n *Named) {
		c.texts(&n.Name)
		c.bools(&n.Test)
		list(c, &n.Methods, (*codec).method)
	})
	list(c, &p.Problems, func(c *codec, p *finding.Problem) {
		c.texts(&p.Span.File, &p.Function, &p.Message)
		for _, n := range []*int{&p.Span.Line, &p.Span.Col, &p.Span.EndLine, &p.Span.EndCol} {
			number(c, n)
		}
		c.bools(&p.Crash)
	})
}

func (c *codec) fn(ref **Func) {
	if c.reading {
		*ref = new(Func)
	}
	f := *ref
	c.texts(&f.ID, &f.Name, &f.Package, &f.File, &f.Recv, &f.Parent)
	c.pos(&f.Pos)
	c.bools(&f.Test, &f.Generated, &f.Synthetic)
	number(c, &f.Params)
	number(c, &f.Free)
	list(c, &f.Instrs, (*codec).instr)
	list(c, &f.Results, (*codec).typ)
	list(c, &f.Statements, (*codec).pos)
	list(c, &f.Blocks, func(c *codec, b *Block) {
		number(c, &b.Start)
		number(c, &b.End)
		list(c, &b.Succs, number)
		list(c, &b.Preds, number)
	})
}

func (c *codec) instr(in *Instr) {
	number(c, &in.Op)
	number(c, &in.Flags)
	number(c, &in.Block)
	number(c, &in.Index)
	c.typ(&in.Type)
	list(c, &in.Args, number)
	c.texts(&in.Name, &in.Owner)
	c.pos(&in.Pos)
	if in.Op != CallOp && in.Op != Go && in.Op != Defer {
		return
	}
	if c.reading {
		in.Call = new(Call)
	}
	call := in.Call
	number(c, &call.Mode)
	c.texts(&call.Callee.Package, &call.Callee.Recv, &call.Callee.Name)
	if c.reading {
		call.Model = kube.Lookup(call.Callee)
	}
	if call.Mode == Invoke {
		c.typ(&call.Interface)
	}
	if number(c, &call.Request.Verb); call.Request.Verb != 0 {
		number(c, &call.Request.Client)
		number(c, &call.Request.Object)
		c.bools(&call.Request.Status, &call.Request.Subresource)
		c.texts(&call.Request.Kind, &call.Label, &call.Subject)
	}
}
