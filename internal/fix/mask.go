package fix

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// unmask makes the call or literal that flattens the error keep it.
func unmask(r *rewriter) (string, error) {
	f, n := r.program.At(r.finding.Evidence.Mask)
	mask, ok := n.(ast.Expr)
	if !ok {
		return "", errShape
	}
	// The evidence may be the call that takes the text, within the one that makes the new error.
	for !isErrorValue(f, mask) {
		if mask, ok = f.Parent(mask).(ast.Expr); !ok {
			return "", errShape
		}
	}
	if !r.module.wraps() {
		return "", errors.New("the predicates of this apimachinery do not look through wrapped errors")
	}
	if f, test := r.program.At(r.finding.Evidence.Test); test != nil && f.Called(test) != "" && !isClientGoRetry(f, test) {
		for call := range syntax.Own[*ast.CallExpr](test) {
			if strings.HasSuffix(f.Called(call), "pkg/errors.Cause") {
				return "", errors.New("the test uses errors.Cause, which does not look through %w")
			}
		}
	}
	guard := false
	for _, s := range append(r.chain(), r.site(r.finding.Evidence.Retry), r.site(r.finding.Evidence.Test)) {
		guard = guard || s != nil && isClientGoRetry(s.File, s.Call) && r.module.hidesCancellation()
	}
	return "keep the write's error in the chain", r.repair(f, mask, errorIn(f, mask), guard)
}

func isErrorValue(f *syntax.File, e ast.Expr) bool {
	return syntax.Member(f.Info.TypeOf(e), "Error") != nil
}

func isClientGoRetry(f *syntax.File, n ast.Node) bool {
	return strings.HasPrefix(f.Called(n), prove.Retry+".")
}

// maskOf returns what flattens the error that a path returns, or nil.
func maskOf(path prove.Path) ast.Expr {
	mask := path.Error()
	if mask == nil || path.ReturnsIt() || !path.File.Mentions(mask, path.Err) {
		return nil
	}
	for {
		inner := prove.Wrapped(path.File, mask)
		i := slices.IndexFunc(inner, func(e ast.Expr) bool { return path.File.Mentions(e, path.Err) })
		if i < 0 {
			return syntax.Pointee(mask)
		}
		mask = inner[i]
	}
}

// passOn makes the function of each site return an error of the given class
// with its chain.
func (r *rewriter) passOn(sites []*prove.Site, class prove.Class) error {
	for _, s := range sites {
		if s == nil {
			return errShape
		}
		path := s.On(class)
		if mask := maskOf(path); mask != nil && r.module.wraps() {
			_, literal := mask.(*ast.CompositeLit)
			guard := r.module.hidesCancellation() && !literal
			if guard && class != prove.Conflict {
				return errors.New("a helper flattens the write's error")
			}
			if err := r.repair(s.File, mask, s.Err, guard); err != nil {
				return err
			}
		} else if !path.ReturnsIt() {
			return errors.New("a helper may not return the write's error as it is")
		}
	}
	return nil
}

// repair keeps err in the chain of mask. With guard set it keeps only a
// Conflict: a retry that can see a context's error may return nil for it.
func (r *rewriter) repair(f *syntax.File, mask ast.Expr, err *types.Var, guard bool) error {
	lit, isLiteral := syntax.Pointee(mask).(*ast.CompositeLit)
	switch {
	case isLiteral && guard:
		return errors.New("with Unwrap, this release of client-go would take a cancelled context for success")
	case isLiteral:
		return r.addUnwrap(f, lit)
	case !guard:
		return r.wrapInstead(f, mask, err)
	}
	stmt := f.Stmt(mask)
	if _, ok := stmt.(*ast.ReturnStmt); !ok || err == nil {
		return errors.New("with %w, this release of client-go would take a cancelled context for success")
	}
	if err := r.wrapInstead(f, mask, err); err != nil {
		return err
	}
	wrapped := r.Take(f, stmt.Pos(), stmt.End())
	r.Before(f, stmt, lines(
		"// Wrap only a Conflict: the retry may return nil for a cancelled context that it can see.",
		ifThen(r.is(f, stmt, prove.Conflict, err.Name()), wrapped)))
	return nil
}

// wrapInstead turns a call that takes the text of err into one that wraps it.
func (r *rewriter) wrapInstead(f *syntax.File, mask ast.Expr, err *types.Var) error {
	call, ok := mask.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return errShape
	}
	name := f.Called(call)
	format := call
	switch {
	case name == "k8s.io/apimachinery/pkg/util/errors.NewAggregate":
		return r.joinInstead(f, call)
	case name == "errors.New" || prove.IsPkgErrors(name, "New"):
		if flattened := errorOf(f, call.Args[0]); flattened != nil {
			r.Replace(f, call, f.Text(flattened))
			return nil
		}
		if format, ok = call.Args[0].(*ast.CallExpr); !ok || f.Called(format) != "fmt.Sprintf" {
			return errShape
		}
		r.ReplaceRange(f, call.Pos(), format.Lparen, r.Import(f, call, fmtPkg)+".Errorf")
		r.ReplaceRange(f, format.End(), call.End(), "")
	case prove.IsPkgErrors(name, "Errorf"):
		r.Replace(f, call.Fun, r.Import(f, call, fmtPkg)+".Errorf")
	case name != "fmt.Errorf":
		return errShape
	}
	return r.wrapVerb(f, format, err)
}

func (r *rewriter) wrapVerb(f *syntax.File, call *ast.CallExpr, err *types.Var) error {
	verbs := prove.Verbs(f, call)
	if slices.ContainsFunc(verbs, func(v prove.Verb) bool { return v.Letter == 'w' }) && !r.module.joinsErrors() {
		return errors.New("a second %w needs Go 1.20")
	}
	verbs = slices.DeleteFunc(verbs, func(v prove.Verb) bool {
		arg := errorOf(f, v.Arg)
		return arg == nil || v.Letter == 'w' || err != nil && !f.Mentions(arg, err)
	})
	if len(verbs) != 1 || !verbs[0].Pos.IsValid() {
		return errors.New("the format is not a literal with one verb for the error")
	}
	verb := verbs[0]
	if verb.Letter != 'v' && verb.Letter != 's' {
		return fmt.Errorf("%%w would not print the error as %%%c does", verb.Letter)
	}
	r.ReplaceRange(f, verb.Pos, verb.End, "%w")
	r.Replace(f, verb.Arg, f.Text(errorOf(f, verb.Arg)))
	return nil
}

// errorOf returns the error that e is, or whose text it is, or nil.
func errorOf(f *syntax.File, e ast.Expr) ast.Expr {
	if recv, name := f.Method(e); name == "Error" {
		e = recv
	}
	if !syntax.IsError(f.Info.TypeOf(e)) {
		return nil
	}
	return e
}

func (r *rewriter) joinInstead(f *syntax.File, call *ast.CallExpr) error {
	if _, returned := f.Parent(call).(*ast.ReturnStmt); !returned || f.Func(call).ErrorResult() == nil || !r.module.joinsErrors() {
		return errShape
	}
	for _, file := range f.Files {
		for sel := range syntax.All[*ast.SelectorExpr](file) {
			if sel.Sel.Name == "Aggregate" {
				return errors.New("the package relies on the type Aggregate")
			}
		}
	}
	args := f.Text(call.Args[0]) + "..."
	if lit, ok := call.Args[0].(*ast.CompositeLit); ok {
		args = f.Between(lit.Lbrace+1, lit.Rbrace)
	}
	r.Replace(f, call, r.Import(f, call, errorsPkg)+".Join("+args+")")
	return nil
}

// addUnwrap gives the type of an error literal the method Unwrap.
func (r *rewriter) addUnwrap(f *syntax.File, lit *ast.CompositeLit) error {
	t := f.Info.TypeOf(lit)
	fields, isStruct := t.Underlying().(*types.Struct)
	method, _ := syntax.Member(t, "Error").(*types.Func)
	home, decl := f.Source(method)
	if !isStruct || decl == nil || syntax.Member(t, "Unwrap") != nil {
		return errShape
	}
	causes := slices.DeleteFunc(slices.Collect(fields.Fields()), func(v *types.Var) bool { return !syntax.IsError(v.Type()) })
	if len(causes) != 1 || syntax.TypeName(method.Signature().Recv().Type()) != syntax.TypeName(t) {
		return errors.New("the error type has no single field for its cause")
	}
	recv, name := decl.Recv.List[0], "e"
	if len(recv.Names) == 1 && recv.Names[0].Name != "_" {
		name = recv.Names[0].Name
	}
	r.Insert(home, home.Finish(decl), fmt.Sprintf("\n\n// Unwrap returns the cause.\nfunc (%s %s) Unwrap() error { return %s.%s }",
		name, home.Text(recv.Type), name, causes[0].Name()))
	return nil
}

// keepWriteError gives a variable of its own to a later call that overwrites
// the write's error before it is returned.
func keepWriteError(r *rewriter) (string, error) {
	for _, s := range r.chain() {
		if s == nil || s.Err == nil {
			continue
		}
		f, path := s.File, s.On(prove.Conflict)
		if path.End != prove.Overwritten || s.On(prove.Success).Reaches(path.Last) {
			continue
		}
		_, rest := f.Split(path.Last)
		assign, isAssign := path.Last.(*ast.AssignStmt)
		if branch, ok := path.Last.(*ast.IfStmt); ok {
			assign, isAssign = branch.Init.(*ast.AssignStmt)
		}
		if !isAssign || len(rest) == 0 {
			return "", errShape
		}
		end := s.Assume(prove.Conflict).From(rest[len(rest)-1])
		call, isCall := assign.Rhs[0].(*ast.CallExpr)
		if !isCall || !end.ReturnsIt() || len(end.Steps)+len(end.Tests) > 0 || f.Mentions(call, s.Err) {
			return "", errShape
		}
		name := r.Fresh(f, assign, errorHint(f, call))
		r.Rename(f, f.Parent(path.Last), s.Err, name, syntax.Range{From: assign.Pos(), To: end.Last.Pos()})
		if slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return f.Var(e) != s.Err && !syntax.IsBlank(e) }) && assign.Tok == token.ASSIGN {
			r.Insert(f, path.Last.Pos(), "var "+name+" error\n")
		} else if assign.Tok == token.ASSIGN {
			r.Insert(f, assign.TokPos, ":")
		}
		return "return the write's error, not that of the call after it", nil
	}
	return "", errShape
}
