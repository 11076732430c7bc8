package invariance

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// A place says where a new helper goes.
type place bool

const (
	beside    place = false
	elsewhere place = true
)

// helperFolder starts the name of each package that a rewrite adds.
const helperFolder = "extracted"

// A helperFile collects the functions that one rewrite adds for one package.
type helperFile struct {
	p       *program
	place   place
	path    string // of its package
	pkgName string
	imports map[string]string // names by path
	funcs   []string
}

func (p *program) helperFile(from *file, where place) *helperFile {
	// The count of files tells this rewrite's helpers from those of earlier ones.
	stem := fmt.Sprint(helperFolder, len(p.files))
	h := &helperFile{p: p, place: where, path: from.packagePath(), pkgName: from.Name.Name, imports: map[string]string{}}
	name := path.Join(path.Dir(from.name), stem+".go")
	if where == elsewhere {
		name, h.path, h.pkgName = path.Join(path.Dir(from.name), stem, "helpers.go"), h.path+"/"+stem, stem
	}
	if p.helpers[name] == nil {
		p.helpers[name] = h
	}
	return p.helpers[name]
}

// add declares a function, given without its name, and returns how from calls it.
func (h *helperFile) add(from *file, function string) ast.Expr {
	name := h.p.freshName(map[place]string{beside: "h", elsewhere: "H"}[h.place])
	h.funcs = append(h.funcs, "func "+name+function)
	if h.place == beside {
		return ast.NewIdent(name)
	}
	astutil.AddImport(h.p.fset, from.File, h.path)
	return &ast.SelectorExpr{X: ast.NewIdent(h.pkgName), Sel: ast.NewIdent(name)}
}

func (h *helperFile) qualify(pkg *types.Package) string {
	if pkg.Path() == h.path {
		return ""
	}
	if !firstParty(pkg) {
		h.p.libraries[pkg.Path()] = pkg
	}
	if h.imports[pkg.Path()] == "" {
		h.imports[pkg.Path()] = fmt.Sprint(pkg.Name(), "_", len(h.imports))
	}
	return h.imports[pkg.Path()]
}

func (h *helperFile) spell(t types.Type) string { return types.TypeString(t, h.qualify) }

func (h *helperFile) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "package %s\n\n", h.pkgName)
	for _, importPath := range slices.Sorted(maps.Keys(h.imports)) {
		fmt.Fprintf(&out, "import %s %q\n", h.imports[importPath], importPath)
	}
	return out.String() + "\n" + strings.Join(h.funcs, "\n\n") + "\n"
}

// canSpell reports whether a helper for from can name t without an import cycle.
func canSpell(t types.Type, from *file, where place) bool {
	switch t := t.(type) {
	case *types.Basic:
		return true
	case *types.Pointer:
		return canSpell(t.Elem(), from, where)
	case *types.Slice:
		return canSpell(t.Elem(), from, where)
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		obj := t.Obj()
		switch {
		case obj.Pkg() == nil:
			return true
		case t.TypeArgs().Len() > 0 || obj.Parent() != obj.Pkg().Scope():
			return false
		case obj.Pkg().Path() == from.packagePath():
			return where == beside
		}
		return token.IsExported(obj.Name())
	}
	return false
}

func call(fun ast.Expr, args ...ast.Expr) *ast.CallExpr { return &ast.CallExpr{Fun: fun, Args: args} }
