package ir_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

func TestLoweredCodeSurvivesTheCodec(t *testing.T) {
	packages := fixturetest.TypeCheck(t, fixturetest.Dir(t))
	if len(packages) == 0 {
		t.Fatal("no fixtures")
	}
	// The two sides of a fixture are much alike, and lowering is what takes time.
	for group := range slices.Chunk(packages, 3) {
		typed := group[0]
		pkg := fixturetest.Lower(typed)
		expectRoundTrip(t, pkg)
		if !bytes.Equal(ir.Encode(pkg), ir.Encode(fixturetest.Lower(typed))) {
			t.Errorf("%s: lowering it again gives other bytes", pkg.Path)
		}
	}
}

func TestRareFieldsSurviveTheCodec(t *testing.T) { expectRoundTrip(t, sample()) }

// sample has what no fixture does: a problem, a type that holds itself, every flag.
func sample() *ir.Package {
	methods := []ir.Method{{Name: "Do", Signature: 1<<32 - 1, Func: "(p.T).Do", Promoted: true}}
	nested := &ir.Type{Name: "p.T", Kind: ir.Slice, Error: true, Unwraps: true, Object: true, Methods: methods}
	nested.Elems = []*ir.Type{nested}
	pos := ir.Pos{Line: 1, Col: 2, EndLine: 3, EndCol: 4}
	callee := kube.Symbol{Package: "fmt", Name: "Errorf"}
	call := &ir.Call{
		Mode: ir.Invoke, Callee: callee, Model: kube.Lookup(callee), Interface: nested, Label: "label", Subject: "subject",
		Request: kube.Request{Verb: kube.Patch, Client: kube.Dynamic, Object: -1, Status: true, Subresource: true, Kind: "p.K"},
	}
	return &ir.Package{
		Path:  "p",
		Named: []ir.Named{{Name: "p.T", Methods: methods, Test: true}},
		Problems: []finding.Problem{{
			Span: finding.Span{File: "p.go", Line: 1, Col: 2, EndLine: 3, EndCol: 4}, Function: "f", Message: "m", Crash: true,
		}},
		Funcs: []*ir.Func{{
			ID: "p.f$1", Name: "f", Package: "p", File: "p.go", Pos: pos, Recv: "p.T", Parent: "p.f",
			Test: true, Generated: true, Synthetic: true, Params: 1, Free: 2, Results: []*ir.Type{nested}, Statements: []ir.Pos{pos},
			Blocks: []ir.Block{{Start: 1, End: 2, Succs: []int32{0}, Preds: []int32{0}}},
			Instrs: []ir.Instr{
				{Op: ir.Const, Flags: 255, Block: -1, Index: -7, Type: ir.NoType, Name: "\x00\xff", Owner: "p.T"},
				{Op: ir.Defer, Type: nested, Args: []ir.Ref{0, 0}, Pos: pos, Call: call},
			},
		}},
	}
}

func expectRoundTrip(t *testing.T, pkg *ir.Package) {
	t.Helper()
	data := ir.Encode(pkg)
	decoded, err := ir.Decode(data)
	loadtest.Must(t, err)
	if where := difference(reflect.ValueOf(pkg), reflect.ValueOf(decoded), map[[2]uintptr]bool{}); where != "" {
		t.Errorf("%s: decoding changes %s", pkg.Path, where)
	}
	if !bytes.Equal(ir.Encode(decoded), data) {
		t.Errorf("%s: encoding it again gives other bytes", pkg.Path)
	}
}

// difference names the first exported field that differs, so it also finds one
// that the codec does not know of. An empty slice equals none.
func difference(a, b reflect.Value, seen map[[2]uintptr]bool) string {
	switch a.Kind() {
	case reflect.Pointer:
		pair := [2]uintptr{a.Pointer(), b.Pointer()}
		if a.IsNil() != b.IsNil() {
			return ": one is nil"
		}
		if pair[0] != pair[1] && !seen[pair] {
			seen[pair] = true
			return difference(a.Elem(), b.Elem(), seen)
		}
	case reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); field.IsExported() {
				if where := difference(a.Field(i), b.Field(i), seen); where != "" {
					return "." + field.Name + where
				}
			}
		}
	case reflect.Slice:
		if a.Len() != b.Len() {
			return ": the length"
		}
		for i := range a.Len() {
			if where := difference(a.Index(i), b.Index(i), seen); where != "" {
				return fmt.Sprintf("[%d]%s", i, where)
			}
		}
	default:
		if !a.Equal(b) {
			return fmt.Sprintf(": from %v to %v", a, b)
		}
	}
	return ""
}

// sealed adds the checksum, so that damage gets past it and reaches the decoder.
func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func sampleBody() []byte {
	data := ir.Encode(sample())
	return data[:len(data)-crc32.Size]
}

func TestDamageIsRefused(t *testing.T) {
	refuses := func(what string, at int, data []byte) {
		if pkg, err := ir.Decode(data); err == nil || pkg != nil {
			t.Errorf("%s at byte %d: got a package", what, at)
		}
	}
	body := sampleBody()
	data := sealed(body)
	_, err := ir.Decode(data)
	loadtest.Must(t, err)
	for i := range data {
		refuses("cut", i, data[:i])
		for bit := range 8 {
			flipped := slices.Clone(data)
			flipped[i] ^= 1 << bit
			refuses("a flipped bit", i, flipped)
		}
	}
	for i := range body {
		refuses("cut, with a checksum that fits", i, sealed(body[:i]))
	}
	refuses("more bytes", len(body), sealed(append(body, 0)))
}

func FuzzDecode(f *testing.F) {
	f.Add(sampleBody())
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		body := sampleBody()
		body[random.IntN(len(body))] = byte(random.Uint32())
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if pkg, err := ir.Decode(sealed(body)); err == nil {
			expectRoundTrip(t, pkg)
		}
	})
}
