package fix

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// sent returns the argument of a call that has the type of its result, or nil.
func sent(s *prove.Site) ast.Expr {
	if s == nil || len(s.Results()) != 2 || !prove.IsObject(s.Results()[0]) {
		return nil
	}
	i := slices.IndexFunc(s.Call.Args, func(arg ast.Expr) bool { return types.Identical(s.File.Info.TypeOf(arg), s.Results()[0]) })
	if i < 0 || s.File.Root(s.Call.Args[i]) == nil || !prove.Reusable(s.File, s.Call.Args[i]) {
		return nil
	}
	return s.Call.Args[i]
}

// onSuccess gives a call's object a new variable, and runs use on it if the call succeeds.
func (r *rewriter) onSuccess(s *prove.Site, use func(result string) string) error {
	f, check := s.File, s.Check()
	name := r.Fresh(f, s.Stmt, "updated", "written")
	leaves := check != nil && check.Else == nil && prove.Terminates(f, check.Body) && f.Text(check.Cond) == s.Err.Name()+" != nil"
	if leaves {
		r.After(f, check, use(name))
	}
	if leaves && s.Stmt == check && s.Assign.Tok == token.ASSIGN {
		r.Insert(f, check.Pos(), "var "+name+" "+r.Type(f, check, s.Results()[0])+"\n")
		r.Replace(f, s.Result(), name)
		return nil
	}
	return r.lift(s, name, func(l lifted) string {
		if leaves {
			return l.assignment()
		}
		return lines(l.assignment(), ifThen(l.err+" == nil", use(name)))
	})
}

// keepResult keeps the version that the first of two writes returns.
func keepResult(r *rewriter) (string, error) {
	first := r.dropper()
	if first == nil {
		return "", errors.New("no call is in sight that sends the object and discards the result")
	}
	f, object := first.File, sent(first)
	if v := f.Root(object); endsWith(first, v) {
		return "", errors.New("nothing uses " + v.Name() + " after the first write")
	}
	return "keep what the first write returns", r.onSuccess(first, func(result string) string {
		if onlySends(first, object) {
			return f.Text(object) + " = " + result
		}
		// The result would wipe edits that only the second write stores, or not reach the caller.
		value := f.Text(syntax.Pointee(object))
		if _, ok := syntax.Member(f.Info.TypeOf(object), "ResourceVersion").(*types.Var); ok {
			return value + ".ResourceVersion = " + result + ".ResourceVersion"
		}
		return value + ".SetResourceVersion(" + result + ".GetResourceVersion())"
	})
}

// endsWith reports whether v is a local variable, of this round if in a loop,
// that no code names after the call.
func endsWith(s *prove.Site, v *types.Var) bool {
	f, scope := s.File, s.File.Func(s.Call).Node
	if loop := f.Loop(s.Call); loop != nil {
		scope = loop
	}
	return v.Kind() == types.LocalVar && syntax.Declares(scope, v) && !slices.ContainsFunc(f.Refs(scope, v), func(id *ast.Ident) bool {
		return id.Pos() > s.Last().End() || f.Func(id).Node != f.Func(s.Call).Node
	})
}

// dropper returns the call that is, or leads to, the first write and assigns its object to _.
func (r *rewriter) dropper() *prove.Site {
	earlier := r.site(r.finding.Evidence.Earlier)
	for _, s := range slices.Concat([]*prove.Site{earlier}, r.chain(), []*prove.Site{r.site(r.finding.Span)}) {
		if sent(s) == nil || s.Result() == nil || !syntax.IsBlank(s.Result()) || s.Err == nil {
			continue
		}
		if earlier == nil || s.Call == earlier.Call || prove.Finds(s.File, s.Call, func(q *prove.Request) bool { return q.Call == earlier.Call }) {
			return s
		}
	}
	return nil
}

// onlySends reports whether object is a variable that was read in this function,
// and has no edit or alias that the write does not store.
func onlySends(s *prove.Site, object ast.Expr) bool {
	f, v := s.File, s.File.Var(object)
	rd := readBefore(f, s.Stmt, s.Call)
	if rd == nil || rd.object != v || v.Kind() != types.LocalVar {
		return false
	}
	status := strings.Contains(f.Text(s.Call.Fun), "Status")
	for _, id := range f.Refs(f.Func(s.Call).Body, v) {
		if id.Pos() < rd.Call.End() || id.Pos() > s.Stmt.Pos() {
			continue
		}
		sel, ok := f.Parent(id).(*ast.SelectorExpr)
		if !ok || sel.Sel.Name == "Object" || (sel.Sel.Name == "Status") != status && sel.Sel.Name != "Name" && sel.Sel.Name != "Namespace" {
			return false
		}
		if assign, ok := f.Stmt(id).(*ast.AssignStmt); ok && f.Root(assign.Lhs[0]) != v && f.Root(assign.Rhs[0]) == v {
			return false
		}
	}
	return true
}
