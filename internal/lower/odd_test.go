package lower_test

import (
	"slices"
	"testing"

	"github.com/conflictlint/conflictlint/internal/ir"
)

// oddCode holds legal Go that a lowering easily trips over. Each program calls mark once.
var oddCode = map[string]string{
	"goto into a cycle":  `func F(a bool) { if a { goto two }; one: mark(); two: if a { goto one } }`,
	"labels":             `func F() { outer: for { for range 3 { switch { case true: continue outer; default: mark(); break outer } } } }`,
	"endless":            `func F() { mark(); select {} }; func G() { for {} }`,
	"recover":            `func F() (err error) { defer func() { recover(); mark() }(); panic(0) }`,
	"select":             `func F(a, b chan error) { select { case v, ok := <-a: _, _ = v, ok; case b <- nil: mark(); default: } }`,
	"type switch":        `func F(x any) { switch v := x.(type) { case nil, int: case error: _ = v.Error; mark() } }`,
	"range over func":    `func F(seq func(func(int, error) bool)) error { for _, err := range seq { defer mark(); return err }; return nil }`,
	"range over all":     `func F(m map[int]int, c chan int, p *[2]int) { for range m { for range "s" { for range c { for range p { mark() } } } } }`,
	"method values":      `type T struct{ error }; func (*T) M() { mark() }; var A, B, C, D = (*T).M, new(T).M, T.Error, error.Error`,
	"generic function":   `func F[S ~[]E, E interface{ M() }](s S) { s[0].M(); _ = E.M; _ = s[0].M; mark() }`,
	"generic method":     `type L[T any] struct{ next *L[T] }; func (l *L[_]) M() { l.next.M(); mark() }; var _ = new(L[int]).M`,
	"generic alias":      `type S[T any] = struct{ f T }; func F[P ~*S[int]](p P) { _ = (*p).f; mark() }`,
	"generic func call":  `func F[G ~func() error](g G) error { mark(); return g() }`,
	"recursive types":    `type S []S; type P *P; type M map[*M]M; type G func(G) G; type C chan C; func F(S, P, M, G, C) { mark() }`,
	"local types":        `func F() { type T struct{ error }; { type T struct{ *T }; _ = T{} }; var e error = T{}; _ = e; mark() }`,
	"several inits":      `func init() {}; func init() { mark() }; func _() {}; type T int; func (T) _() {}; func (T) init() {}`,
	"initialisers":       `var a, b = func() (int, error) { mark(); return c, nil }(); var c = len([]int{2: 1})`,
	"no body":            `func external(); func F() { external(); go mark() }`,
	"builtins":           `func F(m map[int]int) { defer clear(m); go println(); defer panic(min(1, len(m))); _ = new(1); mark() }`,
	"unsafe":             `func F(p *int) { _ = unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(p), 1)), 1); mark() }`,
	"conversions":        `func F(s []int, z complex128) { _, _, _ = [1]int(s), (*[1]int)(s), real(z); _ = s[:1:1]; mark() }`,
	"sparse literals":    `func F(e error) { _ = append([]error{5: e, 1: nil}, []error{}...); _ = [...]func(){mark}; mark() }`,
	"spread results":     `func two() (int, error); func take(...any); func F() { take(two()); take(); take(nil...); mark() }`,
	"line directive":     "\n//line other.y:1\nfunc F() { mark() }",
	"shadowed built-ins": `type error int; var nil, true error; func F() error { mark(); return nil + true }`,
}

func TestOddCodeIsLoweredWhole(t *testing.T) {
	for name, code := range oddCode {
		t.Run(name, func(t *testing.T) {
			pkg := lowered(t, "p", map[string]string{"a.go": "package p; import \"unsafe\"; var _ unsafe.Pointer; func mark() {}; " + code})
			index := pkg.Index()
			if calls := index.Calls["p.mark"]; len(calls) != 1 || calls[0].Instr().Pos.Line == 0 {
				t.Errorf("want one call of mark, with its place, got %d", len(calls))
			}
			if len(index.Funcs) != len(pkg.Funcs) {
				t.Errorf("%d functions share %d IDs", len(pkg.Funcs), len(index.Funcs))
			}
			for _, fn := range pkg.Funcs {
				expectWellFormed(t, fn)
			}
			if _, err := ir.Decode(ir.Encode(pkg)); err != nil {
				t.Error(err)
			}
		})
	}
}

// expectWellFormed checks what the engine relies on without looking.
func expectWellFormed(t *testing.T, fn *ir.Func) {
	t.Helper()
	for i, in := range fn.Instrs {
		ref := ir.Ref(i)
		if in.Type == nil || (in.Call != nil) != slices.Contains([]ir.Op{ir.CallOp, ir.Go, ir.Defer}, in.Op) {
			t.Errorf("%s: instruction %d is incomplete: %+v", fn.ID, i, in)
		}
		if slices.ContainsFunc(in.Args, func(arg ir.Ref) bool { return arg < 0 || int(arg) >= len(fn.Instrs) }) {
			t.Fatalf("%s: instruction %d has the operands %v", fn.ID, i, in.Args)
		}
		if block := slices.IndexFunc(fn.Blocks, func(b ir.Block) bool { return b.Start <= ref && ref < b.End }); block != int(in.Block) {
			t.Fatalf("%s: instruction %d lies in block %d, but says %d", fn.ID, i, block, in.Block)
		}
		if in.Op == ir.Phi && len(in.Args) != len(fn.Blocks[in.Block].Preds) {
			t.Errorf("%s: phi %d does not have one operand for each edge", fn.ID, i)
		}
	}
	successors := map[ir.Op]int{ir.If: 2, ir.Jump: 1, ir.Return: 0, ir.Panic: 0}
	for i, block := range fn.Blocks {
		if want, ends := successors[fn.Instrs[block.End-1].Op]; !ends || len(block.Succs) != want {
			t.Errorf("%s: block %d ends in %+v, and has the successors %v", fn.ID, i, fn.Instrs[block.End-1], block.Succs)
		}
	}
	for i, in := range fn.Instrs {
		for _, arg := range in.Args {
			// The block that runs after a recovered panic has no edge into it.
			reachable := fn.Shape().BlockDominates(0, in.Block)
			if reachable && in.Op != ir.Phi && !fn.Shape().Dominates(arg, ir.Ref(i)) {
				t.Errorf("%s: instruction %d reads %d, which may not have run", fn.ID, i, arg)
			}
		}
	}
}
