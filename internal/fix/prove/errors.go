package prove

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// Class is an assumed outcome of a call, named as its predicate is.
type Class string

// The classes. Forbidden stands for every error that code does not single out.
const (
	Success       Class = ""
	Conflict      Class = "IsConflict"
	AlreadyExists Class = "IsAlreadyExists"
	NotFound      Class = "IsNotFound"
	Forbidden     Class = "IsForbidden"
)

var messages = map[Class]string{
	Conflict:      "Operation cannot be fulfilled on : the object has been modified; please apply your changes to the latest version and try again",
	AlreadyExists: " already exists",
	NotFound:      " not found",
	Forbidden:     " is forbidden",
}

// Truth is the value of a condition, if it is known.
type Truth int

// The truth values, ordered so that min is "and" and max is "or".
const (
	False Truth = iota - 1
	Unknown
	True
)

func truth(b bool) Truth {
	if b {
		return True
	}
	return False
}

// Assumption says that a variable holds an error of one class.
type Assumption struct {
	File  *syntax.File
	Err   *types.Var
	Class Class

	depth int
}

// Holds evaluates a condition.
func (a Assumption) Holds(cond ast.Expr) Truth {
	switch cond := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if cond.Op == token.NOT {
			return -a.Holds(cond.X)
		}
	case *ast.BinaryExpr:
		switch cond.Op {
		case token.LAND:
			return min(a.Holds(cond.X), a.Holds(cond.Y))
		case token.LOR:
			return max(a.Holds(cond.X), a.Holds(cond.Y))
		case token.EQL:
			return a.equal(cond.X, cond.Y)
		case token.NEQ:
			return -a.equal(cond.X, cond.Y)
		}
	case *ast.CallExpr:
		return a.predicate(cond)
	case *ast.Ident:
		if value := a.File.Info.Types[cond].Value; value != nil {
			return truth(value.String() == "true")
		}
	}
	return Unknown
}

func (a Assumption) equal(x, y ast.Expr) Truth {
	f := a.File
	if f.IsNil(x) {
		x, y = y, x
	}
	call, _ := ast.Unparen(x).(*ast.CallExpr)
	if reason, ok := f.String(y); ok && f.Called(call) == APIErrors+".ReasonForError" && a.Kept(call.Args[0]) {
		return truth(a.Class == Class("Is"+reason))
	}
	if !f.IsNil(y) {
		return Unknown
	}
	if a.Kept(x) {
		return truth(a.Class == Success)
	}
	if a.ignored(x) {
		return True
	}
	return Unknown
}

// ignored reports whether e is a call such as client.IgnoreNotFound that drops the error.
func (a Assumption) ignored(e ast.Expr) bool {
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	return a.Class != Success && a.File.Called(call) == RuntimeClient+".Ignore"+strings.TrimPrefix(string(a.Class), "Is")
}

func (a Assumption) predicate(call *ast.CallExpr) Truth {
	f := a.File
	name := f.Called(call)
	i := slices.IndexFunc(call.Args, a.Kept)
	switch {
	case i == 0 && strings.HasPrefix(name, APIErrors+".Is"):
		return truth(name == APIErrors+"."+string(a.Class))
	case i == 0 && name == "errors.Is" && f.Root(call.Args[1]) != nil && syntax.IsGlobal(f.Root(call.Args[1])):
		return False
	case name == "strings.Contains":
		recv, method := f.Method(ast.Unparen(call.Args[0]))
		if part, ok := f.String(call.Args[1]); ok && method == "Error" && a.Kept(recv) {
			return truth(strings.Contains(messages[a.Class], part))
		}
	case i >= 0 && a.depth < maxDepth:
		home, decl := f.Source(f.Callee(call))
		if decl == nil || len(decl.Body.List) == 0 || f.Callee(call).Signature().Variadic() {
			return Unknown
		}
		inner := Assumption{home, home.Func(decl.Body).Sig.Params().At(i), a.Class, a.depth + 1}
		if path := inner.From(decl.Body.List[0]); path.End == Returns && !path.MayLeave && len(path.Return().Results) == 1 {
			return inner.Holds(path.Return().Results[0])
		}
	}
	return Unknown
}

// Kept reports whether e is the assumed error, or wraps it so that the API's
// predicates still see it.
func (a Assumption) Kept(e ast.Expr) bool {
	return e != nil && a.keeps(e, func(e ast.Expr) bool { return a.Err != nil && a.File.Var(e) == a.Err })
}

// keeps reports whether e is an expression that source accepts, or wraps one.
func (a Assumption) keeps(e ast.Expr, source func(ast.Expr) bool) bool {
	e = ast.Unparen(e)
	return source(e) || !a.ignored(e) && slices.ContainsFunc(wrapped(a.File, e, a.depth), func(inner ast.Expr) bool { return a.keeps(inner, source) })
}

// Wrapped returns the errors whose chain e keeps.
func Wrapped(f *syntax.File, e ast.Expr) []ast.Expr { return wrapped(f, e, 0) }

func wrapped(f *syntax.File, e ast.Expr, depth int) []ast.Expr {
	switch e := syntax.Pointee(e).(type) {
	case *ast.CompositeLit:
		if syntax.Member(f.Info.TypeOf(e), "Unwrap") != nil {
			return errorsAmong(f, Elements(e))
		}
	case *ast.CallExpr:
		switch name := f.Called(e); {
		case name == "fmt.Errorf":
			var kept []ast.Expr
			for _, verb := range Verbs(f, e) {
				if verb.Letter == 'w' {
					kept = append(kept, verb.Arg)
				}
			}
			return kept
		case name == "errors.Join", IsPkgErrors(name, "Wrap", "Wrapf", "WithStack", "WithMessage", "WithMessagef", "Cause"),
			strings.HasPrefix(name, RuntimeClient+".Ignore"):
			return errorsAmong(f, e.Args)
		}
		if args := errorsAmong(f, e.Args); len(args) == 1 && depth < maxDepth && wrapsParameter(f, e, args[0], depth) {
			return args
		}
	}
	return nil
}

// wrapsParameter reports whether the first-party function that call runs
// returns its error argument with the chain kept.
func wrapsParameter(f *syntax.File, call *ast.CallExpr, arg ast.Expr, depth int) bool {
	home, decl := f.Source(f.Callee(call))
	if decl == nil || len(decl.Body.List) == 0 {
		return false
	}
	fn, i := home.Func(decl.Body), slices.Index(call.Args, arg)
	if fn.ErrorResult() == nil || i >= fn.Sig.Params().Len() {
		return false
	}
	param := fn.Sig.Params().At(i)
	path := Assumption{home, param, Conflict, depth + 1}.From(decl.Body.List[0])
	return path.ReturnsIt() && !path.MayLeave
}

// IsPkgErrors reports whether name is one of funcs in github.com/pkg/errors or
// a library with its API.
func IsPkgErrors(name string, funcs ...string) bool {
	for _, path := range []string{"github.com/pkg/errors.", "github.com/cockroachdb/errors.", "emperror.dev/errors."} {
		if fn, ok := strings.CutPrefix(name, path); ok {
			return slices.Contains(funcs, fn)
		}
	}
	return false
}

// Elements returns the values of a composite literal.
func Elements(lit *ast.CompositeLit) []ast.Expr {
	values := slices.Clone(lit.Elts)
	for i, value := range values {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			values[i] = pair.Value
		}
	}
	return values
}

func errorsAmong(f *syntax.File, exprs []ast.Expr) []ast.Expr {
	return slices.DeleteFunc(slices.Clone(exprs), func(e ast.Expr) bool { return !syntax.IsError(f.Info.TypeOf(e)) })
}

// NonNil reports whether the error e cannot be nil where it stands.
func NonNil(f *syntax.File, e ast.Expr) bool {
	switch e := syntax.Pointee(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		name := f.Called(e)
		if name == "fmt.Errorf" || name == "errors.New" || IsPkgErrors(name, "New", "Errorf") || strings.HasPrefix(name, APIErrors+".New") {
			return true
		}
		return !strings.HasPrefix(name, RuntimeClient+".Ignore") && slices.ContainsFunc(Wrapped(f, e), func(e ast.Expr) bool { return NonNil(f, e) })
	default:
		v := f.Root(e)
		return v != nil && (syntax.IsGlobal(v) && syntax.IsError(v.Type()) || f.Var(e) != nil && Failed(f, e, v))
	}
}

// Failed reports whether n runs only when err is not nil.
func Failed(f *syntax.File, n ast.Node, err *types.Var) bool {
	success := Assumption{File: f, Err: err}
	for child, parent := n, f.Parent(n); parent != nil; child, parent = parent, f.Parent(parent) {
		for _, earlier := range slices.Backward(syntax.Body(parent)) {
			if earlier.End() > child.Pos() {
				continue
			}
			if test, ok := earlier.(*ast.IfStmt); ok && success.Holds(test.Cond) == True && Terminates(f, test.Body) {
				return true
			}
			if _, clause := earlier.(*ast.CaseClause); !clause && f.Assigns(earlier, err) {
				return false
			}
		}
		switch parent := parent.(type) {
		case *ast.FuncLit:
			return false
		case *ast.IfStmt:
			if holds := success.Holds(parent.Cond); child == parent.Body && holds == False || child == parent.Else && holds == True {
				return true
			}
		case *ast.CaseClause:
			if choice, ok := f.Parent(f.Parent(parent)).(*ast.SwitchStmt); ok {
				if taken, known := success.clause(choice); known && taken != parent {
					return true
				}
			}
		}
	}
	return false
}

// Verb is a verb of a format string.
type Verb struct {
	Letter   byte
	Pos, End token.Pos // from the percent sign to after the letter
	Arg      ast.Expr
}

// Verbs returns the verbs of a call whose first argument is a literal format.
// It returns none if they do not plainly match the arguments.
func Verbs(f *syntax.File, call *ast.CallExpr) []Verb {
	if len(call.Args) == 0 || call.Ellipsis.IsValid() {
		return nil
	}
	format, ok := f.String(call.Args[0])
	if !ok {
		return nil
	}
	verbs := scanVerbs(format, token.NoPos)
	var written []Verb
	for lit := range syntax.All[*ast.BasicLit](call.Args[0]) {
		written = append(written, scanVerbs(lit.Value, lit.Pos())...)
	}
	if len(written) == len(verbs) {
		verbs = written
	}
	if len(verbs) != len(call.Args)-1 {
		return nil
	}
	for i := range verbs {
		if verbs[i].Arg = call.Args[i+1]; verbs[i].Letter == '[' || verbs[i].Letter == '*' {
			return nil
		}
	}
	return verbs
}

func scanVerbs(format string, pos token.Pos) []Verb {
	var verbs []Verb
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			continue
		}
		start := i
		i = len(format) - len(strings.TrimLeft(format[i+1:], "+-# 0123456789."))
		if i == len(format) || format[i] == '%' {
			continue
		}
		verb := Verb{Letter: format[i]}
		if pos.IsValid() {
			verb.Pos, verb.End = pos+token.Pos(start), pos+token.Pos(i+1)
		}
		verbs = append(verbs, verb)
	}
	return verbs
}
