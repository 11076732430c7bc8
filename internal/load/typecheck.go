package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"runtime"
	"strconv"
	"strings"
)

// maxErrors is how many errors are reported for one package.
const maxErrors = 10

// A universe holds what the packages of one workspace share.
type universe struct {
	workspace *workspace
	toolchain toolchain
	sources   *sources
	fset      *token.FileSet
	cpu       chan struct{} // bounds the work on declarations
	plain     plainLoad
}

func newUniverse(w *workspace, t toolchain, src *sources) *universe {
	return &universe{workspace: w, toolchain: t, sources: src, fset: token.NewFileSet(), cpu: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// Typed is a package with its comments, bodies and all type information. The
// objects of other packages have their file's name, but not their true line.
type Typed struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
}

// Check parses and type-checks p, and keeps nothing of it. It is safe for
// concurrent use. If ctx is done, the result means nothing.
func (p *Package) Check(ctx context.Context) (*Typed, *Failure) {
	u := p.universe
	if p.failure != nil {
		return nil, p.failure
	}
	if u.workspace.cfg.Plain {
		return u.plain.check(ctx, p)
	}
	// Imports come first, so that this syntax is not held while they load.
	if failure := declareAll(ctx, p.Imports); failure != nil {
		return nil, failure
	}
	names, failure := p.compiledFiles(ctx)
	if failure != nil {
		return nil, failure
	}
	files, failure := p.parse(names, parser.ParseComments, nil)
	if failure == nil {
		failure = p.checkNesting(files)
	}
	if failure != nil {
		return nil, failure
	}
	info := newInfo(files)
	pkg, failure := p.typeCheck(types.Config{GoVersion: p.goVersion()}, files, info)
	if failure != nil {
		return nil, failure
	}
	return &Typed{u.fset, files, pkg, info}, nil
}

// newInfo sizes the large maps, whose growth is a good part of a type-check.
func newInfo(files []*ast.File) *types.Info {
	size := 0
	for _, file := range files {
		size += int(file.FileEnd - file.FileStart)
	}
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/20),
		Defs:         make(map[*ast.Ident]types.Object, size/150),
		Uses:         make(map[*ast.Ident]types.Object, size/30),
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

// parse parses the named files, after reduce if that is not nil.
func (p *Package) parse(names []string, mode parser.Mode, reduce func([]byte) []byte) ([]*ast.File, *Failure) {
	var files []*ast.File
	var errs []Error
	for _, name := range names {
		text, err := p.universe.sources.read(name)
		if err != nil {
			errs = append(errs, Error{Message: err.Error()})
			continue
		}
		if reduce != nil {
			text = reduce(text)
		}
		file, err := parser.ParseFile(p.universe.fset, name, text, mode|parser.SkipObjectResolution)
		list, _ := errors.AsType[scanner.ErrorList](err)
		if reduce != nil && p.fromNewerGo() {
			list = dropUnreadableFunctions(file, list)
		}
		if len(list) > 0 {
			// Later syntax errors mostly follow from the first.
			errs = append(errs, errorAt(list[0].Pos, list[0].Msg))
		}
		files = append(files, file)
	}
	return files, p.compileFailure(errs)
}

// typeCheck needs the declarations of every package that files import.
func (p *Package) typeCheck(config types.Config, files []*ast.File, info *types.Info) (pkg *types.Package, failure *Failure) {
	defer func() {
		if r := recover(); r != nil {
			failure = p.fail(Error{Message: fmt.Sprint("the type checker panicked: ", r)})
		}
	}()
	var errs []Error
	config.Importer = importer{p}
	config.Sizes = types.SizesFor("gc", p.universe.toolchain["GOARCH"])
	config.Error = func(err error) { errs = appendTypeError(errs, err, config.IgnoreFuncBodies) }
	pkg = types.NewPackage(p.Path, p.listed.Name)
	// Every error goes to config.Error.
	_ = types.NewChecker(&config, p.universe.fset, pkg, info).Files(files)
	return pkg, p.compileFailure(errs)
}

// appendTypeError leaves out, if lenient, the errors that leave all types intact.
func appendTypeError(errs []Error, err error, lenient bool) []Error {
	e, ok := errors.AsType[types.Error](err)
	switch {
	case !ok:
		return append(errs, Error{Message: err.Error()})
	case strings.HasPrefix(e.Msg, "\t"):
		if last := len(errs) - 1; last >= 0 {
			errs[last].Message += "\n\t" + errorAt(e.Fset.Position(e.Pos), e.Msg[1:]).Error()
		}
		return errs
	case e.Soft && lenient:
		return errs
	}
	return append(errs, errorAt(e.Fset.Position(e.Pos), e.Msg))
}

// compileFailure returns nil if there are no errors.
func (p *Package) compileFailure(errs []Error) *Failure {
	if len(errs) == 0 {
		return nil
	}
	if more := len(errs) - maxErrors; more > 0 {
		errs = errs[:maxErrors]
		errs[maxErrors-1].Message += "\n\t(the package has " + strconv.Itoa(more) + " more errors)"
	}
	failure := p.fail(errs...)
	if tools := p.universe.toolchain["GOVERSION"]; p.fromNewerGo() {
		failure.Errors = []Error{{Message: fmt.Sprintf("cannot read the standard library of %s, because %s", tools, rebuildAdvice(tools))}}
	}
	return failure
}

type importer struct{ from *Package }

func (i importer) Import(path string) (*types.Package, error) {
	if p := i.from.byPath[path]; p != nil {
		return p.declared.types, nil
	}
	return nil, errors.New("go list does not name it as an import; was the file changed meanwhile?")
}
