package fix

import (
	"cmp"
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// retryWithRefresh retries the write of an object that comes from a list or
// from an earlier write. The first attempt uses that object, and a Conflict
// reads it again.
func (r *rewriter) retryWithRefresh(s *prove.Site) error {
	f, request := s.File, prove.AsRequest(s.File, s.Call)
	var first ast.Stmt
	if request != nil && f.Root(request.Object) != nil && strings.HasPrefix(request.Verb, "Update") && request.Verb != "UpdateScale" {
		first = cmp.Or(afterEarlierWrite(s, request), afterListing(s, request))
	}
	if first == nil {
		return errors.New("the object is not read in a function that also makes the change")
	}
	if s.Result() != nil && !syntax.IsBlank(s.Result()) {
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
	return r.enclose(s, first, f.Root(request.Object), request.InPlace, func(err string) string {
		return ifThen(r.is(f, s.Stmt, prove.Conflict, err), read)
	})
}

// afterListing returns the first statement that a listed object's round runs on it, or nil.
func afterListing(s *prove.Site, request *prove.Request) ast.Stmt {
	f, object := s.File, s.File.Root(request.Object)
	loop, _ := f.Loop(s.Call).(*ast.RangeStmt)
	if loop == nil || !isListed(f, loop, request.Object) {
		return nil
	}
	// Taking the element again would undo the read.
	if syntax.Declares(loop.Body, object) {
		return f.Next(f.Beside(loop.Body.List[0], f.Value(object)))
	}
	return loop.Body.List[0]
}

// afterEarlierWrite returns the first statement that uses the object once an
// earlier write has replaced it by what is stored, or nil.
func afterEarlierWrite(s *prove.Site, request *prove.Request) ast.Stmt {
	f, object := s.File, s.File.Var(syntax.Pointee(request.Object))
	before, _ := f.Split(s.Stmt)
	first := s.Stmt
	for _, stmt := range slices.Backward(before) {
		if !f.Mentions(stmt, object) {
			continue
		}
		replaced, ok := replacedByWrite(f, stmt, object)
		if !ok {
			first = stmt
			continue
		}
		if replaced != nil && replaced.Last() == first {
			first = f.Next(first)
		}
		// What was worked out from the old object would not be worked out again.
		code := f.Run(first, s.Stmt)
		if slices.ContainsFunc(f.Locals(code.Block()), func(v *types.Var) bool {
			return v != object && !syntax.IsError(v.Type()) && !syntax.Declares(code, v) && f.Value(v) != nil && f.Mentions(f.Value(v), object)
		}) {
			return nil
		}
		return first
	}
	return nil
}

// replacedByWrite reports whether stmt always leaves the server's answer to a
// write in object, and returns that write if it is stmt's own.
func replacedByWrite(f *syntax.File, stmt ast.Stmt, object *types.Var) (*prove.Site, bool) {
	if assign, ok := stmt.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && f.Var(assign.Lhs[0]) == object {
		request := prove.AsRequest(f, f.Resolve(assign.Rhs[0]))
		return nil, request != nil && request.Writes()
	}
	for call := range syntax.All[*ast.CallExpr](stmt) {
		request, s := prove.AsRequest(f, call), prove.SiteOf(f, call)
		if request != nil && request.Writes() && objectOf(s) != nil && f.Var(syntax.Pointee(objectOf(s))) == object && runsAlways(f, s.Stmt, stmt) {
			return s, s.On(prove.Forbidden).Fails()
		}
	}
	return nil, false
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
