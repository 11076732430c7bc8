package typedata

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

const library = `package lib
type Base struct{ hidden int; Shown []byte }
type Reader interface{ read() rune; error }
type List[T any] struct{ Next *List[T]; Value T }
func (l *List[E]) Map(func(E) E) *List[E] { return l }
type Set[K comparable] = map[K]struct{}
`

const source = `package p
import "lib"
const (
	Huge, Negative, Third, Tiny, Wave = 1 << 200, -5, 1.0 / 3, 1e-5000, 2 + 0.5i
	Text, Yes, Letter                 = "caf\xe9", !false, 'x'
	Whole float32                     = 2
)
type (
	Copy     lib.Base
	Source   lib.Reader
	Early    = *Late
	Late     struct{ Early; lib.Base ` + "`json:\"base\"`" + `; C <-chan [3]any }
	Number   interface{ ~int | float64; comparable }
	Pair[A Number, B ~[]A] struct{ L lib.List[B]; S lib.Set[A] }
	Getter[T any] interface{ Get() T; Self() Getter[T] }
	Ordered[T Ordered[T]] interface{ Less(T) bool }
	Both[T any] = Pair[int, []int]
	Ints     Getter[int]
)
func (p Pair[X, _]) First(rest ...X) (x X, err error) { return }
func (Early) ByAlias() {}
func Min[T Ordered[T]](a, b T) T { return a }
var Anonymous interface{ lib.Reader; M(Both[string]) }
var Inferred = new(lib.List[string]).Map
`

// user compiles only if the restored types behave as the checked ones do.
const user = `package user
import ("lib"; "p")
type name string
func (a name) Less(b name) bool { return a < b }
var (
	_ = lib.Base(p.Copy{})
	_ lib.Reader = p.Source(nil)
	_ p.Getter[int] = p.Ints(nil).Self()
	_ name = p.Min(name("a"), "b")
	_, _ = p.Both[bool]{}.First(1, 2)
	_ map[int]struct{} = p.Pair[int, []int]{}.S
	_ *lib.List[string] = p.Inferred(nil)
	_ = p.Late{}.Early.Shown
	_ = (*p.Late).ByAlias
	_ [p.Huge >> 199]int = [p.Third * 6]int{}
)
`

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

func (i importer) check(t testing.TB, text string) *types.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: i}).Check(file.Name.Name, fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	i[pkg.Path()] = pkg
	return pkg
}

func encode(t testing.TB, pkg *types.Package) []byte {
	t.Helper()
	encoded, err := Encode(pkg, func(token.Pos) int { return -1 })
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func decode(encoded []byte, imports ...*types.Package) (*types.Package, error) {
	data, err := Open(encoded)
	if err != nil {
		return nil, err
	}
	pkg := types.NewPackage("p", "p")
	pkg.SetImports(imports)
	return pkg, data.Decode(pkg, nil)
}

func TestRoundTrip(t *testing.T) {
	packages := importer{}
	lib, checked := packages.check(t, library), packages.check(t, source)
	restored, err := decode(encode(t, checked), lib)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range checked.Scope().Names() {
		if got, want := restored.Scope().Lookup(name).String(), checked.Scope().Lookup(name).String(); got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
	if !bytes.Equal(encode(t, restored), encode(t, checked)) {
		t.Error("the restored package encodes differently")
	}
	packages["p"] = restored
	packages.check(t, user)
}

func TestTruncatedDataAndMissingImportsAreErrors(t *testing.T) {
	packages := importer{}
	lib, encoded := packages.check(t, library), encode(t, packages.check(t, source))
	for n := range encoded {
		if _, err := decode(encoded[:n], lib); err == nil {
			t.Fatalf("accepted %d of %d bytes", n, len(encoded))
		}
	}
	if _, err := decode(encoded); err == nil {
		t.Error("decoded without its import")
	}
}

func FuzzDecode(f *testing.F) {
	packages := importer{}
	lib := packages.check(f, library)
	f.Add(encode(f, packages.check(f, source)))
	f.Add(encode(f, lib))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if pkg, err := decode(encoded, lib); err == nil && !pkg.Complete() {
			t.Error("no error, and no complete package")
		}
	})
}
