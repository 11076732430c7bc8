package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A project is the copy of a checkout.
type project struct {
	name, dir string
	file      string // the file to edit, relative to dir
	function  string
	original  []byte
	offset    int // just inside the function's body
}

// copyProject leaves out the nested modules that go.mod does not refer to: the
// other tools stop at them, and all must be given the same code.
func copyProject(checkout, dir, file string) (*project, error) {
	goMod, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	if err != nil {
		return nil, fmt.Errorf("the checkout must be a module's root: %w", err)
	}
	goWork, _ := os.ReadFile(filepath.Join(checkout, "go.work"))
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	p := &project{name: filepath.Base(checkout), dir: dir}
	err = fs.WalkDir(os.DirFS(checkout), ".", func(name string, entry fs.DirEntry, err error) error {
		from, to := filepath.Join(checkout, name), filepath.Join(dir, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			_, err := os.Stat(filepath.Join(from, "go.mod"))
			nested := err == nil && name != "." && !strings.HasPrefix(name, "vendor/")
			if name == ".git" || nested && !bytes.Contains(slices.Concat(goMod, goWork), []byte("./"+name)) {
				return fs.SkipDir
			}
			return os.MkdirAll(to, 0o777)
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(from)
			if err != nil {
				return err
			}
			return os.Symlink(target, to)
		case name == ".git":
			return nil
		}
		text, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		if name == filepath.Clean(file) || file == "" && isOwnCode(name) && len(text) > len(p.original) {
			p.choose(name, text)
		}
		return os.WriteFile(to, text, 0o666)
	})
	if err == nil && p.file == "" {
		err = errors.New("found no function to edit: name a Go file that is not generated with -edit")
	}
	return p, err
}

func isOwnCode(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") &&
		!slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "vendor" || part == "testdata" })
}

// choose takes the file's longest function, unless the file is generated.
func (p *project) choose(name string, text []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || ast.IsGenerated(file) {
		return
	}
	var longest token.Pos
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil && f.End()-f.Pos() > longest {
			longest = f.End() - f.Pos()
			p.file, p.function, p.original, p.offset = name, f.Name.Name, text, int(f.Body.Lbrace-file.FileStart)+1
		}
	}
}

// edit adds a line that no cache has seen.
func (p *project) edit() error {
	line := fmt.Appendf(nil, "\n\tprintln(%q);", time.Now().Format(time.RFC3339Nano))
	return os.WriteFile(filepath.Join(p.dir, p.file), slices.Concat(p.original[:p.offset], line, p.original[p.offset:]), 0o666)
}
