// Package lower translates type-checked source into package ir.
//
// go/ssa does the hard part. It is built here for one package at a time, against
// the declarations of its imports, because the buildssa analyzer would pull SSA
// through every dependency.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// MaxInstructions is the size of the largest function that is analysed.
const MaxInstructions = 1_000_000

type lowerer struct {
	fset  *token.FileSet
	pkg   *types.Package
	out   *ir.Package
	types typeTable
	files map[*token.File]*ast.File
	notes syntaxNotes
}

// Package lowers one package that type-checks. info needs every map that go/ssa
// does, and files need their comments.
func Package(fset *token.FileSet, files []*ast.File, pkg *types.Package, info *types.Info) *ir.Package {
	l := &lowerer{fset: fset, pkg: pkg, out: &ir.Package{Path: pkg.Path()}, files: map[*token.File]*ast.File{}}
	for _, file := range files {
		l.files[fset.File(file.FileStart)] = file
	}
	for _, imported := range pkg.Imports() {
		l.out.Imports = append(l.out.Imports, imported.Path())
	}
	slices.Sort(l.out.Imports)
	kept := withoutBoilerplate(files)
	l.notes = noteSyntax(kept, info)
	built, err := build(fset, kept, pkg, info)
	if err != nil {
		kept = l.withoutUnbuildable(kept, info)
		if built, err = build(fset, kept, pkg, info); err != nil {
			l.report(files[0].Name, "package "+pkg.Name(), err.Error(), true)
			return l.out
		}
	}
	if start := built.Func("init"); start != nil && len(files) > 0 {
		l.declaration(start, files[0].Name)
	}
	for _, decl := range funcDecls(kept) {
		if obj, ok := info.Defs[decl.Name].(*types.Func); ok && obj.Name() != "_" {
			l.declaration(built.Prog.FuncValue(obj), decl)
		}
	}
	l.namedTypes(info)
	return l.out
}

func build(fset *token.FileSet, files []*ast.File, pkg *types.Package, info *types.Info) (built *ssa.Package, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot build SSA: %v", cause)
		}
	}()
	prog := ssa.NewProgram(fset, ssa.BuildSerially|ssa.BareInits)
	// An import costs in proportion to its methods, and one that supplies only types and constants is not needed.
	for _, obj := range info.Uses {
		switch obj.(type) {
		case *types.Func, *types.Var:
			if from := obj.Pkg(); from != nil && from != pkg && prog.Package(from) == nil && from.Scope().Lookup(obj.Name()) == obj {
				prog.CreatePackage(from, nil, nil, true)
			}
		}
	}
	built = prog.CreatePackage(pkg, files, info, false)
	built.Build()
	return built, nil
}

// withoutUnbuildable finds the functions that go/ssa panics on by halving, so that the others are spared.
func (l *lowerer) withoutUnbuildable(files []*ast.File, info *types.Info) []*ast.File {
	var faulty []*ast.FuncDecl
	var search func(decls []*ast.FuncDecl)
	search = func(decls []*ast.FuncDecl) {
		only := withoutBodies(files, func(_ *ast.File, d *ast.FuncDecl) bool { return !slices.Contains(decls, d) })
		switch _, err := build(l.fset, only, l.pkg, info); {
		case err == nil || len(decls) == 0:
		case len(decls) == 1:
			faulty = append(faulty, decls[0])
			l.report(decls[0].Name, decls[0].Name.Name, err.Error(), true)
		default:
			search(decls[:len(decls)/2])
			search(decls[len(decls)/2:])
		}
	}
	search(funcDecls(files))
	return withoutBodies(files, func(_ *ast.File, d *ast.FuncDecl) bool { return slices.Contains(faulty, d) })
}

func (l *lowerer) declaration(fn *ssa.Function, node ast.Node) {
	if fn == nil {
		return
	}
	count := len(l.out.Funcs)
	defer func() {
		if cause := recover(); cause != nil {
			l.out.Funcs = l.out.Funcs[:count]
			l.report(node, fn.Name(), fmt.Sprint("internal error: ", cause), true)
		}
	}()
	l.function(fn, funcID(fn), nil, node.Pos())
}

func (l *lowerer) report(node ast.Node, function, message string, crash bool) {
	holder := ir.Func{File: l.fset.Position(node.Pos()).Filename}
	span := holder.Span(l.pos(node.Pos(), node.End()))
	l.out.Problems = append(l.out.Problems, finding.Problem{Span: span, Function: function, Message: message, Crash: crash})
}

func (l *lowerer) pos(start, end token.Pos) ir.Pos {
	if !start.IsValid() {
		return ir.Pos{}
	}
	from := l.fset.Position(start)
	to := from
	if end != start {
		to = l.fset.Position(end)
	}
	return ir.Pos{Line: int32(from.Line), Col: int32(from.Column), EndLine: int32(to.Line), EndCol: int32(to.Column)}
}

// inTest also counts the support code of end-to-end suites, which Go compiles as
// ordinary files: those that import a test framework, and the packages under test/.
func (l *lowerer) inTest(pos token.Pos) bool {
	name := filepath.Base(l.fset.Position(pos).Filename)
	if strings.HasSuffix(name, "_test.go") || strings.Contains("_"+name, "_test_") || inTestTree(l.pkg.Path()) {
		return true
	}
	file := l.files[l.fset.File(pos)]
	return file != nil && slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return kube.TestFramework(strings.Trim(spec.Path.Value, "\"`"))
	})
}

func inTestTree(path string) bool {
	// The first steps of a path name the host and the repository.
	steps, repository := strings.Split(path, "/"), 2
	if strings.HasPrefix(steps[0], "git") {
		repository = 3
	}
	// By Go's custom a package such as httptest serves tests.
	if name := steps[len(steps)-1]; len(steps) > repository && strings.HasSuffix(name, "test") && !strings.HasSuffix(name, "latest") && !strings.HasSuffix(name, "attest") {
		return true
	}
	return slices.ContainsFunc(steps[min(repository, len(steps)):], func(step string) bool { return step == "test" || step == "tests" })
}

// generated excepts the files that cgo translates, which stand for the user's own.
func (l *lowerer) generated(pos token.Pos) bool {
	file := l.files[l.fset.File(pos)]
	return file != nil && ast.IsGenerated(file) && !strings.Contains(file.Comments[0].Text(), "cmd/cgo")
}

func (l *lowerer) namedTypes(info *types.Info) {
	var names []*types.TypeName
	for _, obj := range info.Defs {
		if name, ok := obj.(*types.TypeName); ok && !name.IsAlias() && !types.IsInterface(name.Type()) && name.Parent() == l.pkg.Scope() {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b *types.TypeName) int { return strings.Compare(a.Name(), b.Name()) })
	for _, name := range names {
		pointer := types.NewPointer(name.Type())
		if t := l.types.of(pointer); !t.Object || !l.generated(name.Pos()) {
			if methods := l.types.methods(pointer); len(methods) > 0 {
				l.out.Named = append(l.out.Named, ir.Named{Name: t.Name, Methods: methods, Test: l.inTest(name.Pos())})
			}
		}
	}
}
