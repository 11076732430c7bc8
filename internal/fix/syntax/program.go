// Package syntax reads and edits type-checked Go source for the rewrites.
//
// It knows nothing of Kubernetes. Edits are made on text and formatted one
// declaration at a time, so the rest of a file keeps its bytes.
package syntax

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Package is a first-party package, type-checked with function bodies and
// parsed with comments. Info needs Types, Defs, Uses, Selections, Implicits
// and Scopes.
type Package struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
}

// Program is one package and the first-party code that can be had around it.
// Its packages need not share types, so compare those by name.
type Program struct {
	Home      *Package
	ReadFile  func(name string) ([]byte, error)
	PackageOf func(file string) *Package // may be nil

	files map[string]*File
	funcs map[*Package]map[string]declared
}

type declared struct {
	file *ast.File
	decl *ast.FuncDecl
}

// File is a parsed file with its text.
type File struct {
	*Package
	Program *Program
	Name    string
	AST     *ast.File
	Src     []byte

	tokens  *token.File
	crlf    bool
	parents map[ast.Node]ast.Node
	names   *census
}

// File returns the named file, or nil if its source cannot be had.
func (p *Program) File(name string) *File {
	if f, ok := p.files[name]; ok {
		return f
	}
	if p.files == nil {
		p.files = map[string]*File{}
	}
	f := p.open(p.Home, name)
	if f == nil && p.PackageOf != nil {
		f = p.open(p.PackageOf(name), name)
	}
	p.files[name] = f
	return f
}

func (p *Program) open(pkg *Package, name string) *File {
	if pkg == nil {
		return nil
	}
	for _, file := range pkg.Files {
		tokens := pkg.Fset.File(file.FileStart)
		if tokens == nil || tokens.Name() != name {
			continue
		}
		src, err := p.ReadFile(name)
		if err != nil || len(src) != tokens.Size() {
			return nil
		}
		return &File{Package: pkg, Program: p, Name: name, AST: file, Src: src, tokens: tokens, crlf: mostlyCRLF(src)}
	}
	return nil
}

// At returns the innermost node that covers span, or nils.
func (p *Program) At(span finding.Span) (*File, ast.Node) {
	if !span.Valid() {
		return nil, nil
	}
	f := p.File(span.File)
	if f == nil {
		return nil, nil
	}
	start, end := f.pos(span.Line, span.Col), f.pos(span.EndLine, span.EndCol)
	if !start.IsValid() {
		return nil, nil
	}
	// The search sorts all children of a node, so it gets a file with only the declaration that matters.
	root, end := f.AST, max(start, end)
	if decl := f.declAround(start, end); decl != nil {
		root = &ast.File{Package: f.AST.Package, Name: f.AST.Name, Decls: []ast.Decl{decl}}
	}
	path, _ := astutil.PathEnclosingInterval(root, start, end)
	if len(path) < 2 {
		return nil, nil
	}
	return f, path[0]
}

// declFrom returns the index of the first declaration that does not end before pos.
func (f *File) declFrom(pos token.Pos) int {
	i, _ := slices.BinarySearchFunc(f.AST.Decls, pos, func(d ast.Decl, pos token.Pos) int { return cmp.Compare(d.End(), pos) })
	return i
}

// declAround returns the top-level declaration that holds a range and ends after it, or nil.
func (f *File) declAround(pos, end token.Pos) ast.Decl {
	if i := f.declFrom(end + 1); i < len(f.AST.Decls) && f.AST.Decls[i].Pos() <= pos {
		return f.AST.Decls[i]
	}
	return nil
}

func (f *File) pos(line, col int) token.Pos {
	if line < 1 || line > f.tokens.LineCount() {
		return token.NoPos
	}
	return min(f.tokens.LineStart(line)+token.Pos(col-1), f.AST.FileEnd)
}

// Sibling returns another file of f's package, or nil.
func (f *File) Sibling(file *ast.File) *File {
	return f.Program.File(f.Fset.File(file.FileStart).Name())
}

// Declaring returns the first-party file that declares obj, or nil.
func (f *File) Declaring(obj types.Object) *File {
	tokens := f.Fset.File(obj.Pos())
	if tokens == nil {
		return nil
	}
	return f.Program.File(tokens.Name())
}

// Source returns the declaration of a first-party function that has a body, or nils.
func (f *File) Source(fn *types.Func) (*File, *ast.FuncDecl) {
	if fn == nil {
		return nil, nil
	}
	home := f.Declaring(fn.Origin())
	if home == nil {
		return nil, nil
	}
	found, ok := f.Program.functions(home.Package)[fn.Origin().FullName()]
	if !ok || found.file != home.AST {
		return nil, nil
	}
	return home, found.decl
}

func (p *Program) functions(pkg *Package) map[string]declared {
	if index, ok := p.funcs[pkg]; ok {
		return index
	}
	index := map[string]declared{}
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := pkg.Info.Defs[decl.Name].(*types.Func); ok {
					index[fn.FullName()] = declared{file, decl}
				}
			}
		}
	}
	if p.funcs == nil {
		p.funcs = map[*Package]map[string]declared{}
	}
	p.funcs[pkg] = index
	return index
}

// Ref is a use of an object.
type Ref struct {
	File  *File
	Ident *ast.Ident
}

// Call returns the call of which r is the function, or nil.
func (r Ref) Call() *ast.CallExpr {
	var fun ast.Node = r.Ident
	if sel, ok := r.File.Parent(fun).(*ast.SelectorExpr); ok {
		fun = sel
	}
	if call, ok := r.File.Parent(fun).(*ast.CallExpr); ok && call.Fun == fun {
		return call
	}
	return nil
}

// Users returns the uses of decl in its package. The result all says that
// there can be no other: it is not exported, and no interface names it.
func (f *File) Users(decl *ast.FuncDecl) (refs []Ref, all bool) {
	obj := f.Info.Defs[decl.Name]
	all = !decl.Name.IsExported() || decl.Recv == nil && f.Types.Name() == "main"
	for _, file := range f.Files {
		for id := range All[*ast.Ident](file) {
			if id.Name != decl.Name.Name {
				continue
			}
			if fn, ok := f.Info.Defs[id].(*types.Func); ok && decl.Recv != nil && IsInterfaceMethod(fn) {
				all = false
			}
			if fn, ok := f.Info.Uses[id].(*types.Func); ok && fn.Origin() == obj {
				if user := f.Sibling(file); user != nil {
					refs = append(refs, Ref{user, id})
				} else {
					all = false
				}
			}
		}
	}
	return refs, all
}
