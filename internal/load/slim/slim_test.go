package slim

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"strings"
	"testing"
)

var stripCases = []struct{ name, source, want string }{
	{"body", "func F() int { return 1 }", "func F() int {}"},
	{"braces in text", "func F() { _ = \"\\\"}\"; _ = '}'; _ = '\\''; _ = `\\`; /* } */ // }\n}\nvar X int", "func F() {}\nvar X int"},
	{"types in a signature", "func F(struct{ a int }) interface /**/ { M() } { panic(0) }", "func F(struct{ a int }) interface { M() } {}"},
	{"name that ends in a keyword", "var X = mystruct{a: 1}", "var X = mystruct{}"},
	{"literal", "var M = map[string]func(){\"a\": func() { f() }}", "var M = map[string]func(){}"},
	{"counted array", "var A, B = [...]int{1, 2}, []int{3}", "var A, B = [...]int{1, 2}, []int{}"},
	{"counted array of structs", "var A = [ ... ]struct{ a int }{{1}, {2}}", "var A = [ ... ]struct{ a int }{{1}, {2}}"},
	{"literal in a counted type", "var A = [...][len([1]int{0})]int{{1}, {2}}", "var A = [...][len([1]int{0})]int{{1}, {2}}"},
	{"variadic", "func F(a ...[]int) { f() }", "func F(a ...[]int) {}"},
	{"comment that ends a line", "const (A = 1 /*\n*/ B = 4 / 2 // c\n)", "const (A = 1\nB = 4 / 2\n)"},
	{"CRLF", "type T struct {\r\n\ta int `k:\"{\"`\r\n}\r\n\r\n", "type T struct {\na int `k:\"{\"`\n}\n"},
	{"open body", "func F() { if x {", "func F() { if x {"},
	{"open comment", "var X int /* {", "var X int /* {"},
}

func TestStrip(t *testing.T) {
	for _, c := range stripCases {
		if got := string(Strip([]byte(c.source))); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func FuzzStrip(f *testing.F) {
	for _, c := range stripCases {
		f.Add([]byte("package p\n" + c.source))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		stripped := Strip(source)
		before, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
		if err != nil {
			return
		}
		after, err := parser.ParseFile(token.NewFileSet(), "", stripped, parser.SkipObjectResolution)
		if err != nil || len(after.Decls) != len(before.Decls) {
			t.Fatalf("%q became %q: %v", source, stripped, err)
		}
		Prune([]*ast.File{after}, path.Base)
	})
}

func TestPrune(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"private", `import "os"; func f(*os.File); var _ = os.Args; func init(); func F()`, `func F()`},
		{"reached type and its methods", `type t int; func (t) m(u); type u int; type v int; func (v) M(); func F() t`,
			`type t int; func (t) m(u); type u int; func F() t`},
		{"generic receiver", `type T[A, B any] int; func (*(T[A, B])) M()`, `type T[A, B any] int; func (*(T[A, B])) M()`},
		{"method on an alias", `type T int; type a = T; func (a) M()`, `type T int; type a = T; func (a) M()`},
		{"iota", `const (a = iota; B); const (c = iota; d)`, `const (a = iota; B)`},
		{"typed variable", `import "os"; var V error = os.ErrExist`, `var V error`},
		{"inferred variable", `import ("io"; x "os"; _ "net"); func f(error) int; var V = f(x.ErrExist)`,
			`import (x "os"); func f(error) int; var V = f(x.ErrExist)`},
		{"dot import", `import . "io"; func F(Reader)`, `import . "io"; func F(Reader)`},
		{"field named like a function", `func f(); type T struct{ f int }`, `type T struct{ f int }`},
	} {
		pruned := parse(t, c.source)
		Prune([]*ast.File{pruned}, path.Base)
		if got, want := show(t, pruned), show(t, parse(t, c.want)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, want)
		}
	}
}

func parse(t *testing.T, source string) *ast.File {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p; "+source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func show(t *testing.T, file *ast.File) string {
	t.Helper()
	var text bytes.Buffer
	if err := format.Node(&text, token.NewFileSet(), file); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}
