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

// moveReadInside moves the read and the change from before a retry into each attempt.
func moveReadInside(r *rewriter) (string, error) {
	a, err := r.attempt()
	if err != nil {
		return "", err
	}
	f, retry := a.File, a.loop
	if a.closure() != nil {
		retry = a.library.Stmt
	} else if retry == nil {
		return "", errShape
	}
	rd := readBefore(f, retry, a.Call)
	if rd == nil || f.Parent(rd.Stmt) != f.Parent(retry) {
		return "", errors.New("the object is not read in the block of the retry")
	}
	m := &move{rewriter: r, f: f}
	if m.stmts, err = dependents(f, rd, retry); err != nil {
		return "", err
	}
	if err := prove.Repeatable(f, m.stmts, nil, rd.fresh()); err != nil {
		return "", err
	}
	for _, stmt := range m.stmts {
		// A closure's own context stands in well for the outer one.
		outer := slices.DeleteFunc(f.Locals(stmt), func(v *types.Var) bool {
			return !syntax.Declares(m.stmts, v) && !syntax.IsError(v.Type()) && syntax.TypeName(v.Type()) != "context.Context"
		})
		if !f.Portable(stmt, a.body().Lbrace+1, outer...) {
			return "", errors.New("a name would mean something else inside the retry")
		}
	}
	const message = "read the object and apply the change in every attempt"
	if a.loop != nil {
		return message, m.intoLoop(a)
	}
	return message, m.intoClosure(a)
}

// dependents returns the read and those statements up to the retry that depend
// on it. The others stay where they are, and so come to run before the read.
func dependents(f *syntax.File, rd *read, retry ast.Stmt) (syntax.Stmts, error) {
	between := f.Run(rd.Stmt, retry)
	moved, tainted := between[:1:1], []*types.Var{rd.object, rd.Err}
	for _, stmt := range between[1 : len(between)-1] {
		if slices.ContainsFunc(f.Locals(stmt), func(v *types.Var) bool { return slices.Contains(tainted, v) }) {
			moved = append(moved, stmt)
			for _, v := range f.Locals(stmt) {
				if f.Assigns(stmt, v) || syntax.Declares(stmt, v) {
					tainted = append(tainted, v)
				}
			}
			continue
		}
		assign, isAssign := stmt.(*ast.AssignStmt)
		declares := is[*ast.DeclStmt](stmt) || isAssign && assign.Tok == token.DEFINE
		if !declares && !prove.Logs(f, stmt) {
			return nil, errors.New("other work is done between the read and the retry")
		}
	}
	return moved, nil
}

// moveTo cuts the statements and puts them at the start of the attempt. It
// returns the declarations that the code outside then needs.
func (m *move) moveTo(a *attempt, err *types.Var) (string, error) {
	f, body := m.f, a.body()
	name, declared := "", false
	if err != nil {
		name = err.Name()
		declared = f.Func(body).Body == body && f.Func(body).ErrorResult() != nil && f.Func(body).ErrorResult().Name() == name
	}
	hoisted, failure := m.hoist(func(id *ast.Ident) bool {
		return !syntax.Contains(body, id) && !slices.ContainsFunc(m.stmts, func(s ast.Stmt) bool { return syntax.Contains(s, id) })
	}, name, declared)
	if failure != nil {
		return "", failure
	}
	if err != nil && !declared && slices.ContainsFunc(m.stmts, func(s ast.Stmt) bool {
		assign, ok := s.(*ast.AssignStmt)
		return ok && assign.Tok == token.DEFINE && f.Assigns(assign, err)
	}) {
		m.undeclare(body, name)
	}
	var texts []string
	// Only these two are sure to end with a failed read.
	if a.library != nil && f.Called(a.library.Call) != prove.Retry+".RetryOnConflict" && !a.from(prove.Wait) {
		texts = append(texts, m.resets())
	}
	for _, stmt := range m.stmts {
		texts = append(texts, m.Cut(f, stmt))
	}
	m.Prepend(f, body, lines(texts...))
	return hoisted, nil
}

// undeclare removes the attempt's own declaration of an error that the moved statements now declare.
func (m *move) undeclare(body *ast.BlockStmt, name string) {
	f := m.f
	for _, stmt := range body.List {
		if f.Text(stmt) == "var "+name+" error" {
			m.Cut(f, stmt)
		}
		if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE &&
			!slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return !syntax.IsBlank(e) && f.Text(e) != name }) {
			m.assignInstead(f, assign)
		}
	}
}

// readErr returns the error variable that the moved statements assign for all of their block, or nil.
func (m *move) readErr() *types.Var {
	for _, v := range m.f.Locals(m.stmts[0]) {
		if syntax.IsError(v.Type()) && is[*ast.AssignStmt](m.stmts[0]) {
			return v
		}
	}
	return nil
}

func (m *move) intoLoop(a *attempt) error {
	f := m.f
	for _, stmt := range m.stmts {
		if slices.ContainsFunc(f.Exits(stmt), func(exit ast.Stmt) bool { return is[*ast.BranchStmt](exit) }) {
			return errExits
		}
	}
	// An error that outlives the loop must stay one variable.
	err := m.readErr()
	if err != nil && (!syntax.Declares(m.stmts, err) || m.neededOutside(err, func(id *ast.Ident) bool { return id.Pos() > a.loop.Pos() && !syntax.Contains(a.body(), id) })) {
		err = nil
	}
	hoisted, failure := m.moveTo(a, err)
	if hoisted != "" {
		m.Before(f, a.loop, hoisted)
	}
	return failure
}

func (m *move) intoClosure(a *attempt) error {
	f, retry := m.f, a.library
	switch fn := f.Func(a.Call); {
	case isCondition(fn):
		m.leave = func(err string) string {
			if err == "nil" {
				return "return true, nil"
			}
			return "return false, " + err
		}
	case fn.Sig.Results().Len() != 1:
		return errShape
	case a.from(backoffLibrary):
		m.leave = func(err string) string {
			if err == "nil" {
				return "return nil"
			}
			return "return " + m.libraryName(a) + ".Permanent(" + err + ")"
		}
	default:
		m.leave = plainReturn
	}
	if failed := retry.On(prove.Forbidden); failed.ReturnsIt() && len(failed.Steps) == 0 && len(prove.Wrapped(f, failed.Error())) == 0 && len(failed.Tests) <= 1 &&
		retry.On(prove.NotFound).Last == failed.Last {
		m.failure, _ = results(f, failed.Return())
		m.direct = true
	}
	m.ending = endingOf(retry.On(prove.Success))
	for _, stmt := range m.stmts {
		for _, exit := range f.Exits(stmt) {
			if err := m.exit(exit); err != nil {
				return err
			}
		}
	}
	err := m.readErr()
	hoisted, failure := m.moveTo(a, err)
	if failure != nil {
		return failure
	}
	if err != nil && !syntax.Declares(m.stmts, err) {
		err = nil
	}
	return m.around(a, lines(hoisted, m.flags()), err)
}

// around puts the declarations before the retry and the pending exits after it.
// gone is the error variable whose declaration has moved into the attempt, or nil.
func (m *move) around(a *attempt, before string, gone *types.Var) error {
	f, retry := m.f, a.library
	missed := gone != nil && m.neededOutside(gone, func(id *ast.Ident) bool { return id.Pos() >= retry.Stmt.Pos() && !syntax.Contains(a.body(), id) })
	guard := a.from(prove.Retry) && m.module.hidesCancellation()
	if !guard && m.flags() == "" && (!missed || retry.Assign != retry.Stmt) {
		if missed {
			before = lines(before, "var "+gone.Name()+" error")
		}
		if before != "" {
			m.Before(f, retry.Stmt, before)
		}
		return nil
	}
	call, head := lifted.assignment, f.Between(retry.Call.Pos(), retry.Call.Args[len(retry.Call.Args)-1].Pos())
	if guard {
		call = m.guardCall(retry, head)
	}
	return m.lift(retry, "", func(l lifted) string {
		if gone != nil && l.err == gone.Name() {
			l.newErr, l.define = true, true
		} else if missed {
			before = lines(before, "var "+gone.Name()+" error")
		}
		early := ""
		if m.early != "" {
			early = ifThen(l.err+" == nil && "+m.earlyFlag, m.early)
		}
		return lines(before, call(l), m.carriedExit(), early)
	})
}

// readAgainInLoop repeats the read in a loop whose write makes the change
// itself, from an object that nothing has edited.
func readAgainInLoop(r *rewriter) (string, error) {
	a, err := r.attempt()
	if err != nil || a.loop == nil || len(a.helpers) == 0 {
		return "", errShape
	}
	f := a.File
	rd := readBefore(f, a.loop, a.Call)
	if rd == nil || rd.Check() == nil || rd.Check().Else != nil || !is[*ast.ReturnStmt](rd.On(prove.Forbidden).Last) || !f.Portable(rd.Call, a.Stmt.Pos()) {
		return "", errShape
	}
	for _, id := range f.Refs(f.Func(a.loop).Body, rd.object) {
		call, _ := f.Parent(id).(*ast.CallExpr)
		if id.Pos() > rd.Last().End() && id.Pos() < a.loop.End() && f.Callee(call) != f.Callee(a.Call) {
			return "", errors.New("the object is changed or tested outside the attempt")
		}
	}
	text := f.Between(rd.Stmt.Pos(), rd.Last().End())
	if rd.Assign == rd.Stmt {
		text = strings.Replace(text, ":=", "=", 1)
	}
	r.Before(f, a.Stmt, text)
	return "read the object again in every attempt", nil
}

// leaveToReconciler removes a retry that cannot succeed, where a reconciler
// will come again with a fresh object.
func leaveToReconciler(r *rewriter) (string, error) {
	a, err := r.attempt()
	if err != nil || !r.finding.Evidence.Reconciled || a.closure() == nil {
		return "", errShape
	}
	f, retry, body := a.File, a.library, a.body()
	if f.Called(retry.Call) != prove.Retry+".RetryOnConflict" || prove.Finds(f, body, (*prove.Request).Reads) || a.closure().Type.Results.List[0].Names != nil {
		return "", errShape
	}
	const message = "return the Conflict, so that the reconciler comes again with a fresh object"
	if only, ok := body.List[0].(*ast.ReturnStmt); ok && !f.Commented(body) {
		r.Replace(f, retry.Call, f.Text(only.Results[0]))
		return message, nil
	}
	ret, ok := retry.Stmt.(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 || ret.Results[0] != ast.Expr(retry.Call) {
		return "", errShape
	}
	r.Replace(f, ret, inside(f, body))
	r.Declares = true
	return message, nil
}

// invertReadTest corrects a test that uses the result of a read when it failed,
// and reports its error when it did not.
func invertReadTest(r *rewriter) (string, error) {
	s := r.site(r.finding.Write.Span)
	if s == nil {
		return "", errShape
	}
	f := s.File
	for call := range syntax.Own[*ast.CallExpr](f.Func(s.Call).Body) {
		rd := prove.SiteOf(f, call)
		if prove.ReadInto(f, call) == nil || rd.Result() == nil || rd.Check() == nil {
			continue
		}
		check, object := rd.Check(), f.Var(rd.Result())
		cond, ok := check.Cond.(*ast.BinaryExpr)
		if ok && f.Text(cond) == rd.Err.Name()+" != nil" && is[*ast.BlockStmt](check.Else) &&
			f.Mentions(check.Body, object) && !f.Mentions(check.Body, rd.Err) && f.Mentions(check.Else, rd.Err) && !f.Mentions(check.Else, object) {
			r.Replace(f, cond, rd.Err.Name()+" == nil")
			return "use the read's result when it succeeded", nil
		}
	}
	return "", errShape
}
