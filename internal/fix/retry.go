package fix

import (
	"errors"
	"go/ast"
	"go/types"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var (
	errReconciled  = errors.New("a reconciler runs this write, and should get its error")
	errOtherWrites = errors.New("another write would be repeated with this one")
)

// retryOnConflict moves the read, the change and the write into RetryOnConflict,
// in the innermost function that has all three.
func retryOnConflict(r *rewriter) (string, error) {
	if r.finding.Evidence.Retry.Valid() {
		return "", errShape
	}
	if r.finding.Evidence.Reconciled {
		return "", errReconciled
	}
	const message = "retry the read, the change and the write on Conflict"
	chain := r.chain()
	for i, s := range chain {
		if s == nil {
			break
		}
		rd := readBefore(s.File, s.Stmt, s.Call)
		if rd == nil {
			continue
		}
		if err := r.repeatHelpers(chain[:i]); err != nil {
			return "", err
		}
		if result := s.Result(); result != nil && s.File.Mentions(rd.Call, s.File.Root(result)) {
			return "", errors.New("the read is named by an object that a failed write empties")
		}
		return message, r.enclose(s, rd.Stmt, rd.object, rd.cached(), nil)
	}
	if chain[0] == nil {
		return "", errShape
	}
	return message, r.retryListItem(chain[0])
}

// repeatHelpers checks the functions between the retry and the write, and makes
// them pass a Conflict on.
func (r *rewriter) repeatHelpers(helpers []*prove.Site) error {
	for _, s := range helpers {
		if s == nil {
			return errShape
		}
		if err := prove.RepeatableHelper(s); err != nil {
			return err
		}
		if writesBesides(s, s.File.Func(s.Call).Body) {
			return errOtherWrites
		}
	}
	return r.passOn(helpers, prove.Conflict)
}

// writesBesides reports whether code has a write other than the site's that can
// meet a Conflict.
func writesBesides(s *prove.Site, code ast.Node) bool {
	for call := range syntax.All[*ast.CallExpr](code) {
		if !syntax.Contains(call, s.Call) && prove.Finds(s.File, call, func(q *prove.Request) bool { return q.Writes() && q.Verb != "Create" }) {
			return true
		}
	}
	return false
}

// guarded writes a retry for the releases of client-go that take a context's
// error for success. The retry's result is otherwise always that of its last
// attempt, so that is what counts.
func (r *rewriter) guarded(f *syntax.File, at ast.Node, closure string, call func(closure string) string, l lifted) string {
	attempt, definition, declaration := closure, "", ""
	if strings.Contains(closure, "(") {
		attempt = r.Fresh(f, at, "attempt", "tryOnce")
		definition = attempt + " := " + closure
	}
	if l.newErr {
		declaration = "var " + l.err + " error"
	}
	return lines(definition,
		"// Use the attempt's own error: the retry may return nil for a cancelled context.",
		declaration,
		"_ = "+call("func() error {\n"+l.err+" = "+attempt+"()\nreturn "+l.err+"\n}"))
}

// retryListItem retries the write of an object that a loop takes from a list.
// The first attempt uses the listed object, and a Conflict reads it again.
func (r *rewriter) retryListItem(s *prove.Site) error {
	f, request := s.File, prove.AsRequest(s.File, s.Call)
	loop, _ := f.Loop(s.Call).(*ast.RangeStmt)
	if request == nil || request.Object == nil || loop == nil || !isListed(f, loop, request.Object) || !strings.HasPrefix(request.Verb, "Update") {
		return errors.New("the object is not read in a function that also makes the change")
	}
	if s.Err == nil || s.Result() != nil && !syntax.IsBlank(s.Result()) {
		return errShape
	}
	g, err := r.newGetter(request)
	if err != nil {
		return err
	}
	read := ifThen("err := "+g.get(g.object)+"; err != nil", "return err")
	if !request.InPlace {
		latest := r.Fresh(f, s.Stmt, "latest", "current")
		target, value := g.overwrite(latest)
		read = lines(latest+", err := "+g.get(""), ifThen("err != nil", "return err"), target+" = "+value)
	}
	// Taking the element again would undo the read.
	first, object := loop.Body.List[0], f.Root(request.Object)
	if syntax.Declares(loop.Body, object) {
		if first = f.Next(f.Beside(first, f.Value(object))); first == nil {
			return errShape
		}
	}
	return r.enclose(s, first, object, request.InPlace, func(err string) string {
		return ifThen(r.is(f, s.Stmt, prove.Conflict, err), read)
	})
}

// isListed reports whether object is the element of loop, and is as the server
// gave it when the round begins.
func isListed(f *syntax.File, loop *ast.RangeStmt, object ast.Expr) bool {
	item := syntax.Pointee(object)
	if value := f.Value(f.Var(item)); value != nil && syntax.Declares(loop.Body, f.Var(item)) {
		item = syntax.Pointee(value)
	}
	if index, ok := item.(*ast.IndexExpr); ok {
		if f.Text(index.X) != f.Text(loop.X) || loop.Key == nil || f.Var(index.Index) != f.Var(loop.Key) {
			return false
		}
	} else if loop.Value == nil || f.Var(item) == nil || f.Var(item) != f.Var(loop.Value) {
		return false
	}
	list, kind := f.Root(loop.X), syntax.TypeName(f.Info.TypeOf(object))
	if list == nil || list.Kind() != types.LocalVar {
		return false
	}
	for assign := range syntax.All[*ast.AssignStmt](f.Func(loop).Body) {
		if syntax.Contains(loop, assign) {
			continue
		}
		call, _ := assign.Rhs[0].(*ast.CallExpr)
		if f.Var(assign.Lhs[0]) == list && call != nil && prove.AsRequest(f, call) == nil && !f.Info.Types[call.Fun].IsBuiltin() {
			return false
		}
		for sel := range syntax.All[*ast.SelectorExpr](assign.Lhs[0]) {
			if syntax.TypeName(f.Info.TypeOf(sel.X)) == kind {
				return false
			}
		}
	}
	return true
}
