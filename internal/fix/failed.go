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

// failedUse returns the call whose result is used although it failed, and that use.
func (r *rewriter) failedUse() (*prove.Site, ast.Node) {
	f, use := r.program.At(r.finding.Evidence.Sink)
	candidates := append([]*prove.Site{r.site(r.finding.Span)}, r.chain()...)
	for _, read := range r.finding.Evidence.Reads {
		candidates = append(candidates, r.site(read))
	}
	for _, s := range candidates {
		if s == nil || s.Err == nil || s.File != f || f.Decl(use) != f.Decl(s.Call) {
			continue
		}
		object := objectOf(s)
		if object != nil && (f.Mentions(use, f.Root(object)) || f.Mentions(f.Stmt(use), f.Root(object))) && (!syntax.Contains(use, s.Call) || s.Result() != nil) {
			return s, use
		}
	}
	// A use inside a helper stands for the statement that hands the result over.
	if s := candidates[0]; s != nil && s.Err != nil && objectOf(s) != nil && use != nil && (s.File != f || f.Decl(use) != f.Decl(s.Call)) {
		for _, id := range s.File.Refs(s.File.Func(s.Call).Body, s.File.Root(objectOf(s))) {
			if id.Pos() > s.Call.End() && s.On(prove.Forbidden).Reaches(id) {
				return s, id
			}
		}
	}
	return nil, nil
}

// objectOf returns what a call's object goes into, or nil.
func objectOf(s *prove.Site) ast.Expr {
	if request := prove.AsRequest(s.File, s.Call); request != nil && request.InPlace {
		return request.Object
	}
	if s.Result() == nil || syntax.IsBlank(s.Result()) {
		return nil
	}
	return s.Result()
}

// readExisting reads the stored object where a Create's AlreadyExists is tolerated.
func readExisting(r *rewriter) (string, error) {
	s, use := r.failedUse()
	if s == nil {
		return "", errShape
	}
	f, request, exists := s.File, prove.AsRequest(s.File, s.Call), s.On(prove.AlreadyExists)
	test := testFor(exists)
	if request == nil || request.Verb != "Create" || test == nil {
		return "", errShape
	}
	// The code must take any existing object for success already.
	if exists.End == prove.Unclear && !exists.Reaches(use) || exists.Fails() && !exists.Reaches(use) ||
		exists.Branch() != nil && prove.Finds(f, exists.Branch(), func(*prove.Request) bool { return true }) {
		return "", errShape
	}
	other := s.On(prove.Forbidden)
	if !other.Fails() || other.Reaches(use) || !request.InPlace && sent(s) != nil && f.Text(sent(s)) == f.Text(s.Result()) {
		return "", errShape
	}
	g, err := r.newGetter(request)
	if err != nil {
		return "", err
	}
	g.nameObject(s.Stmt)
	const message = "read the object that already exists"
	get := func(result, err string) string {
		if request.InPlace {
			return err + " = " + g.get(g.object)
		}
		return result + ", " + err + " = " + g.get("")
	}
	if branch := exists.Branch(); branch != nil && len(syntax.Body(branch)) > 0 && !slices.Contains(other.Branches, branch) {
		if !f.Portable(other.Last, branch.End()-1) {
			return "", errShape
		}
		r.Prepend(f, branch, ifThen(get(f.Text(objectOf(s)), s.Err.Name())+"; "+s.Err.Name()+" != nil", f.Text(other.Last)))
		return message, nil
	}
	if err := r.settle(f, test, false); err != nil {
		return "", err
	}
	return message, r.between(s, func(l lifted) string {
		return ifThen(r.is(f, s.Stmt, prove.AlreadyExists, l.err), get(l.result, l.err))
	})
}

// keepOldObject stops a failed write from emptying the variable that it sent.
func keepOldObject(r *rewriter) (string, error) {
	candidates := append([]*prove.Site{r.site(r.finding.Span)}, r.chain()...)
	i := slices.IndexFunc(candidates, func(s *prove.Site) bool {
		return sent(s) != nil && s.Err != nil && s.Result() != nil && s.File.Text(s.Result()) == s.File.Text(sent(s))
	})
	if i < 0 {
		return "", errShape
	}
	s := candidates[i]
	f, object := s.File, s.File.Root(s.Result())
	if s.Assign.Tok == token.DEFINE && syntax.Declares(s.Assign, object) {
		return "", errShape
	}
	for _, step := range s.On(prove.Forbidden).Steps {
		if test, ok := step.(*ast.IfStmt); ok && f.Mentions(test.Cond, object) && len(f.Exits(test)) > 0 && prove.Failed(f, test, s.Err) {
			return "", errors.New("with the old object, a test of it would turn the failure into something else")
		}
	}
	const message = "keep the old object when the write fails"
	if f.Var(s.Result()) != nil && (!f.ReadAfter(s.Last(), object) || r.endsRetry(s, object)) && (s.Check() == nil || s.Check().Else == nil) {
		r.Replace(f, s.Result(), "_")
		return message, nil
	}
	return message, r.onSuccess(s, func(result string) string { return f.Text(s.Result()) + " = " + result })
}

// endsRetry reports whether s is in a retried closure, and no code that can run
// after its success reads v.
func (r *rewriter) endsRetry(s *prove.Site, v *types.Var) bool {
	f, closure := s.File, s.File.Func(s.Call).Node
	if !isClientGoRetry(f, f.Parent(closure)) || v.Kind() == types.ResultVar || !syntax.Declares(f.Func(closure).Node, v) || f.Loop(closure) != nil {
		return false
	}
	return !slices.ContainsFunc(f.Refs(f.Decl(closure), v), func(id *ast.Ident) bool {
		return id.Pos() > s.Last().End() || !syntax.Contains(closure, id) && f.Func(id).Node != f.Func(closure).Node
	})
}

// useSentObject makes an event or a message about a failed write name the object that was sent.
func useSentObject(r *rewriter) (string, error) {
	s, use := r.failedUse()
	if s == nil || s.Result() == nil || sent(s) == nil {
		return "", errShape
	}
	f, stmt, result := s.File, s.File.Stmt(use), s.File.Var(s.Result())
	_, method := f.Method(prove.CallOf(stmt))
	event := strings.HasPrefix(method, "Event") || method == "AnnotatedEventf"
	if result == nil || !event && !prove.Logs(f, stmt) && !prove.Failed(f, stmt, s.Err) || !f.Portable(sent(s), stmt.Pos()) || f.Assigns(stmt, result) {
		return "", errShape
	}
	// After a Create, only the result has the UID that ties an event to its object.
	if r.verb() == "Create" && !prove.Failed(f, stmt, s.Err) {
		return "", errShape
	}
	if !is[*ast.ExprStmt](stmt) && !is[*ast.ReturnStmt](stmt) {
		return "", errShape
	}
	for _, id := range f.Refs(stmt, result) {
		if is[*ast.SelectorExpr](f.Parent(id)) {
			r.Replace(f, id, f.Text(syntax.Pointee(sent(s))))
		} else if f.Parent(id) != stmt {
			r.Replace(f, id, f.Text(sent(s)))
		}
	}
	if !slices.ContainsFunc(f.Refs(f.Decl(stmt), result), func(id *ast.Ident) bool {
		return !f.IsAssigned(id) && (!syntax.Contains(stmt, id) || f.Parent(id) == stmt)
	}) {
		r.Replace(f, s.Result(), "_")
		if s.Assign.Tok == token.DEFINE && !syntax.Declares(s.Assign, s.Err) {
			r.assignInstead(f, s.Assign)
		}
	}
	return "use the object that was sent, since a failed write returns none", nil
}

// returnOnFailure returns where a failure is only logged and its result then used.
func returnOnFailure(r *rewriter) (string, error) {
	s, use := r.failedUse()
	if s == nil || s.File.Func(s.Call).ErrorResult() == nil {
		return "", errShape
	}
	f, path := s.File, s.On(prove.Forbidden)
	branch := path.Branch()
	if branch == nil || syntax.Contains(branch, use) || prove.Terminates(f, branch) || slices.Contains(s.On(prove.Success).Branches, branch) {
		return "", errShape
	}
	// A branch that NotFound also takes may be the way on to a Create.
	if prove.Finds(f, f.Func(s.Call).Body, func(q *prove.Request) bool { return q.Verb == "Create" && q.Call != s.Call }) {
		return "", errors.New("the failure may be expected, as the function also creates the object")
	}
	if lit, ok := f.Func(s.Call).Node.(*ast.FuncLit); ok && isClientGoRetry(f, f.Parent(lit)) && r.module.hidesCancellation() {
		return "", errors.New("this release of client-go would take a cancelled context for success")
	}
	if _, err := r.newDelivery(s, prove.Path{Steps: path.Steps}); err != nil {
		return "", err
	}
	r.Append(f, branch, r.failure(f, s.Stmt, s.Err.Name()))
	return "return when the call fails", nil
}

// logAfterRead moves a message about a failed write's result behind the read that replaces that result.
func logAfterRead(r *rewriter) (string, error) {
	s, use := r.failedUse()
	if s == nil || !prove.Logs(s.File, s.File.Stmt(use)) {
		return "", errShape
	}
	f, message := s.File, s.File.Stmt(use)
	for call := range syntax.Own[*ast.CallExpr](f.Next(message)) {
		rd, into := prove.SiteOf(f, call), prove.ReadInto(f, call)
		if into != nil && f.Var(into) == f.Root(objectOf(s)) && rd.Stmt == f.Next(message) && rd.Check() != nil &&
			prove.Terminates(f, rd.Check().Body) && !f.Mentions(message, rd.Err) {
			r.After(f, rd.Last(), r.Cut(f, message))
			return "log the object once it has been read", nil
		}
	}
	return "", errShape
}
