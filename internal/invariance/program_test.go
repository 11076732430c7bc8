package invariance

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/conflictlint/conflictlint/internal/fixturetest"
)

// sources are the files of one side of a fixture, by their path in the module.
type sources map[string]string

// movedTo returns the same program in another folder.
func (s sources) movedTo(folder string) sources {
	moved := sources{}
	for name, text := range s {
		moved[folder+"/"+name] = strings.ReplaceAll(text, `"`+fixturetest.ModulePath+"/", `"`+fixturetest.ModulePath+"/"+folder+"/")
	}
	return moved
}

// libraries holds the third-party packages by path. They are loaded once, so
// that type-checking a program again after each rewrite costs next to nothing.
type libraries map[string]*types.Package

func firstParty(pkg *types.Package) bool {
	return pkg != nil && strings.HasPrefix(pkg.Path(), fixturetest.ModulePath+"/")
}

// A program is one side of a fixture while one rewrite changes its syntax.
type program struct {
	libraries libraries
	fset      *token.FileSet
	info      *types.Info
	files     []*file
	packages  map[string]*types.Package
	helpers   map[string]*helperFile // by file name

	random *rand.Rand
	// share is the part of the possible places that a rewrite changes.
	share float64
}

type file struct {
	*ast.File
	name string
	// header keeps the mark of generated code, as all other comments are dropped.
	header string
}

func (f *file) packagePath() string { return fixturetest.ModulePath + "/" + path.Dir(f.name) }

func parse(code sources, libs libraries) (*program, error) {
	p := &program{
		libraries: libs, fset: token.NewFileSet(), packages: map[string]*types.Package{}, helpers: map[string]*helperFile{},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
	}
	for _, name := range slices.Sorted(maps.Keys(code)) {
		syntax, err := parser.ParseFile(p.fset, name, code[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, &file{syntax, name, code[name][:p.fset.Position(syntax.Package).Offset]})
	}
	for _, f := range p.files {
		if _, err := p.Import(f.packagePath()); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Import type-checks the program's own packages on demand.
func (p *program) Import(importPath string) (*types.Package, error) {
	if pkg := p.libraries[importPath]; pkg != nil {
		return pkg, nil
	}
	if pkg := p.packages[importPath]; pkg != nil {
		return pkg, nil
	}
	var files []*ast.File
	for _, f := range p.files {
		if f.packagePath() == importPath {
			files = append(files, f.File)
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%s is neither a library nor on this side of the fixture", importPath)
	}
	pkg, err := (&types.Config{Importer: p}).Check(importPath, p.fset, files, p.info)
	p.packages[importPath] = pkg
	return pkg, err
}

// chooses decides whether to change one more place.
func (p *program) chooses() bool { return p.random.Float64() < p.share }

func (p *program) freshName(prefix string) string {
	return fmt.Sprintf("%s%08x", prefix, p.random.Uint32())
}

// replace visits the nodes of all files, inner before outer, and puts what with
// returns in a node's place, unless that is nil.
func (p *program) replace(with func(*file, *astutil.Cursor) ast.Node) {
	for _, f := range p.files {
		astutil.Apply(f.File, nil, func(c *astutil.Cursor) bool {
			if node := with(f, c); node != nil {
				c.Replace(node)
			}
			return true
		})
	}
}

func (p *program) print() (sources, error) {
	code := sources{}
	for _, f := range p.files {
		p.dropUnusedImports(f)
		out := bytes.NewBufferString(f.header)
		if err := format.Node(out, p.fset, f.File); err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		code[f.name] = out.String()
	}
	for name, helpers := range p.helpers {
		code[name] = helpers.text()
	}
	return code, nil
}

func (p *program) dropUnusedImports(f *file) {
	used := map[types.Object]bool{}
	for node := range ast.Preorder(f.File) {
		if id, ok := node.(*ast.Ident); ok {
			used[p.info.Uses[id]] = true
		}
	}
	for _, spec := range slices.Clone(f.Imports) {
		if name := p.info.PkgNameOf(spec); name != nil && !used[name] && name.Name() != "_" && name.Name() != "." {
			alias := ""
			if spec.Name != nil {
				alias = spec.Name.Name
			}
			importPath, _ := strconv.Unquote(spec.Path.Value)
			astutil.DeleteNamedImport(p.fset, f.File, alias, importPath)
		}
	}
}
