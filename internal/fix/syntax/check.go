package syntax

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Imports returns the paths that c imports anew.
func (c *Change) Imports() []string {
	var paths []string
	for _, imp := range c.imports {
		paths = append(paths, imp.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Check type-checks the one function that c edits, for the drivers that apply
// fixes blindly. It checks the new text alone, among the package's objects,
// which costs far less than checking the package. Uses of a package that is
// new to the build go unchecked, as does a change of several declarations.
func (c *Change) Check() error {
	parts := slices.DeleteFunc(slices.Clone(c.parts), func(p part) bool { return p.decl == nil })
	if len(parts) != 1 {
		return nil
	}
	f := parts[0].file
	var src strings.Builder
	fmt.Fprintf(&src, "package %s\n", f.Types.Name())
	for _, spec := range f.AST.Imports {
		fmt.Fprintf(&src, "import %s\n", f.Text(spec))
	}
	for _, imp := range c.imports {
		fmt.Fprintf(&src, "import %s %q\n", imp.name, imp.path)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, f.Name, src.String()+parts[0].whole.Text, parser.SkipObjectResolution)
	if err != nil {
		return fmt.Errorf("the rewrite does not parse: %w", err)
	}
	decl, ok := file.Decls[len(file.Decls)-1].(*ast.FuncDecl)
	if !ok || !detach(decl) {
		return nil
	}
	pkg := types.NewPackage(f.Types.Path(), f.Types.Name())
	for id := range All[*ast.Ident](file) {
		if obj := f.Types.Scope().Lookup(id.Name); obj != nil {
			pkg.Scope().Insert(obj)
		}
	}
	var first error
	config := types.Config{Importer: imported{f.Types}, Error: func(err error) {
		var problem types.Error
		if errors.As(err, &problem) && first == nil && problem.Pos >= decl.Pos() {
			first = fmt.Errorf("the rewrite would not compile (%s)", problem.Msg)
		}
	}}
	// The result is the first error, which is mostly an import that this function does not use.
	_ = types.NewChecker(&config, fset, pkg, nil).Files([]*ast.File{file})
	return first
}

// detach turns a method into a nameless function, and reports whether it could.
func detach(decl *ast.FuncDecl) bool {
	decl.Name.Name = "_"
	if decl.Recv == nil {
		return true
	}
	recv := decl.Recv.List[0]
	t := recv.Type
	if pointer, ok := t.(*ast.StarExpr); ok {
		t = pointer.X
	}
	if _, plain := t.(*ast.Ident); !plain {
		return false
	}
	decl.Recv, decl.Type.Params.List = nil, append([]*ast.Field{recv}, decl.Type.Params.List...)
	return true
}

// imported offers the packages that one package has imported.
type imported struct{ by *types.Package }

func (i imported) Import(path string) (*types.Package, error) {
	for _, pkg := range i.by.Imports() {
		if pkg.Path() == path {
			return pkg, nil
		}
	}
	return nil, errors.New("not imported yet")
}
