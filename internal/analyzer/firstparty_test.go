package analyzer

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestIsFirstParty(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"goroot/src/go.mod":        {Data: []byte("module std\n")},
		"mod/cache/download/lock":  {},
		"project/src/go.mod":       {Data: []byte("module example.com/project\n")},
		"project/cache/download/x": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		pkg, dir string
		want     bool
	}{
		{"net/http", "goroot/src/net/http", false},
		{"net/http_test", "goroot/src/net/http", false},
		{"vendor/golang.org/x/net/idna", "goroot/src/vendor/golang.org/x/net/idna", false},
		{"k8s.io/client-go/rest", "mod/k8s.io/client-go@v0.37.2/rest", false},
		{"k8s.io/client-go", "mod/k8s.io/client-go@v0.37.2", false},
		{"k8s.io/client-go/rest", "project/vendor/k8s.io/client-go/rest", false},
		{"example.com/project/store", "project/store", true},
		{"example.com/project/vendor/acme", "project/vendor/acme", true},
		{"example.com/project", "vendor/project", true},
		{"example.com/project", "builds/project@v1.2.3", true},
		{"store", "project/src/store", true},
	} {
		if got := isFirstParty(test.pkg, filepath.Join(root, test.dir, "file.go")); got != test.want {
			t.Errorf("%s in %s: got %v", test.pkg, test.dir, got)
		}
	}
}

func parse(t *testing.T, fset *token.FileSet, name, src string) *ast.File {
	t.Helper()
	file, err := parser.ParseFile(fset, name, src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSourceFiles(t *testing.T) {
	fset := token.NewFileSet()
	got := sourceFiles(fset, []*ast.File{
		parse(t, fset, "/work/_cgo_gotypes.go", "package p"),
		parse(t, fset, "/work/a.cgo1.go", "//line /p/a.go:1:1\npackage p"),
		parse(t, fset, "/cache/0123-d", "//line /p/b.go:1:1\npackage p"),
		parse(t, fset, "/cache/4567-d", "package p"),
		parse(t, fset, "/p/y.go", "//line grammar.y:1\npackage p"),
	})
	if want := []string{"/p/a.go", "/p/b.go", "/p/y.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
