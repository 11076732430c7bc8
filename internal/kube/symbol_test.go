package kube

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

func TestParseSymbol(t *testing.T) {
	for full, want := range map[string]Symbol{
		"example.com/errs.Wrap":                   {"example.com/errs", "", "Wrap"},
		"gopkg.in/retry.v1.Do":                    {"gopkg.in/retry.v1", "", "Do"},
		"(example.com/q.Queue).Again":             {"example.com/q", "Queue", "Again"},
		"(*gopkg.in/q.v2.Queue).Again":            {"gopkg.in/q.v2", "Queue", "Again"},
		"(*example.com/q.Queue[K, V]).Again":      {"example.com/q", "Queue", "Again"},
		"(*example.com/q.Queue[a.io/k.Key]).Done": {"example.com/q", "Queue", "Done"},
		"Wrap": {"", "", "Wrap"},
		"":     {},
	} {
		if got := ParseSymbol(full); got != want {
			t.Errorf("ParseSymbol(%q) = %+v, want %+v", full, got, want)
		}
	}
}

// A function that the settings name must be the one that a call names, also in a vendor folder.
func TestParseSymbolAgreesWithSymbolOf(t *testing.T) {
	const source = `package q
func Plain() {}
func Generic[T any]() {}
type Value struct{}
func (Value) ByValue() {}
func (*Value) ByPointer() {}
type Queue[K comparable, V any] struct{}
func (*Queue[K, V]) Again() {}
type Doer interface{ Do() }
`
	funcs := func(path string) map[string]*types.Func {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "q.go", source, 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
		if _, err := new(types.Config).Check(path, fset, []*ast.File{file}, info); err != nil {
			t.Fatal(err)
		}
		byName := map[string]*types.Func{}
		for _, obj := range info.Defs {
			if fn, ok := obj.(*types.Func); ok {
				byName[fn.Name()] = fn
			}
		}
		return byName
	}
	plain, vendored := funcs("example.com/q.v2"), funcs("example.com/app/vendor/example.com/q.v2")
	if len(plain) != 6 {
		t.Fatalf("found %d functions", len(plain))
	}
	for name, fn := range plain {
		if parsed := ParseSymbol(fn.FullName()); parsed != SymbolOf(fn) || parsed != SymbolOf(vendored[name]) {
			t.Errorf("%s is read as %+v, but called as %+v and %+v", fn.FullName(), parsed, SymbolOf(fn), SymbolOf(vendored[name]))
		}
	}
}
