package fix

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// returnLastError makes a loop that runs out of attempts fail with its last error.
func returnLastError(r *rewriter) (string, error) {
	a, err := r.attempt()
	if err != nil {
		return "", err
	}
	if a.loop == nil || a.Err == nil {
		return "", errShape
	}
	const message = "return the last error when attempts run out"
	f, path := a.File, a.On(prove.Conflict)
	if path.End != prove.Repeats || path.Loop != a.loop {
		return "", errShape
	}
	if a.unshadow(r) {
		return message, nil
	}
	name := r.Fresh(f, a.loop, "lastErr")
	fail, err := r.failAfterLoop(a, name)
	if err != nil {
		return "", err
	}
	r.Before(f, a.loop, "var "+name+" error")
	success := a.On(prove.Success)
	if success.Loop == a.loop {
		return "", errShape
	}
	// Other ways to the end of the loop must not find an earlier round's error.
	exits := slices.DeleteFunc(f.Exits(a.body()), func(exit ast.Stmt) bool { return is[*ast.ReturnStmt](exit) || exit == path.Last })
	topLevel := f.Parent(a.Stmt) == a.body()
	onlyFailure := topLevel && len(exits) == 0
	record := name + " = " + a.Err.Name()
	switch {
	case topLevel && a.Assign == a.Stmt && !slices.ContainsFunc(exits, func(exit ast.Stmt) bool { return exit.Pos() < a.Stmt.Pos() }):
		r.After(f, a.Stmt, record)
	case len(path.Branches) > 0 && f.Visible(a.Err, path.Branch().End()-1):
		if r.Prepend(f, path.Branch(), record); !onlyFailure {
			r.Prepend(f, a.body(), name+" = nil")
		}
	default:
		if err := r.between(a.Site, func(l lifted) string { return name + " = " + l.err }); err != nil {
			return "", err
		}
		if !topLevel || slices.ContainsFunc(exits, func(exit ast.Stmt) bool { return exit.Pos() < a.Stmt.Pos() }) {
			r.Prepend(f, a.body(), name+" = nil")
		}
	}
	if next, ok := f.Next(a.loop).(*ast.ReturnStmt); ok && r.replacesSuccess(f, next, name, fail) {
		return message, nil
	}
	r.After(f, a.loop, ifThen(name+" != nil", fail))
	return message, nil
}

// replacesSuccess turns a return of nil into one of the last error, if that is all that fail does.
func (r *rewriter) replacesSuccess(f *syntax.File, ret *ast.ReturnStmt, name, fail string) bool {
	if f.Func(ret).ErrorResult() == nil {
		return false
	}
	prefix, result := results(f, ret)
	if !f.IsNil(result) || fail != "return "+prefix+name {
		return false
	}
	r.Replace(f, result, name)
	return true
}

// unshadow assigns the write's error to the outer variable that the code after
// the loop already tests, if nothing else is in the way.
func (a *attempt) unshadow(r *rewriter) bool {
	f := a.File
	outer, ok := f.Lookup(a.Err.Name(), a.Stmt.Pos()).(*types.Var)
	if !ok || outer == a.Err || syntax.Declares(a.loop, outer) || a.Assign.Tok != token.DEFINE || f.Parent(a.Stmt) != a.body() {
		return false
	}
	if result := a.Result(); result != nil && !syntax.IsBlank(result) {
		return false
	}
	if slices.ContainsFunc(f.Exits(a.body()), func(exit ast.Stmt) bool { return !is[*ast.ReturnStmt](exit) && exit.Pos() < a.Stmt.Pos() }) {
		return false
	}
	after := prove.Assumption{File: f, Err: outer, Class: prove.Conflict}.After(a.loop)
	if !after.Fails() || len(after.Steps) > 0 && after.Branch() == nil {
		return false
	}
	r.assignInstead(f, a.Assign)
	return true
}

// failAfterLoop returns the statement that fails with the named error: the one
// that the loop has for other errors, where that can be used after it.
func (r *rewriter) failAfterLoop(a *attempt, name string) (string, error) {
	f := a.File
	if other := a.On(prove.Forbidden); other.Fails() && f.Mentions(other.Last, a.Err) && f.Portable(other.Last, a.loop.End(), a.Err) {
		return f.Renamed(other.Last, a.Err, name), nil
	}
	if f.Func(a.loop).ErrorResult() == nil {
		return "", errors.New("the function has no error result")
	}
	return r.failure(f, a.loop, name), nil
}

// wrapLastError adds the last attempt's error to the timeout of a poll.
func wrapLastError(r *rewriter) (string, error) {
	a, err := r.attempt()
	if err != nil {
		return "", err
	}
	if !a.from(prove.Wait) || a.closure() == nil || a.Err == nil || !r.module.joinsErrors() || !r.module.clientGoAtLeast("v0.27.0") {
		return "", errShape
	}
	f, poll := a.File, a.library
	for id := range syntax.All[*ast.Ident](f.AST) {
		if id.Name == "ErrWaitTimeout" {
			return "", errors.New("code compares the timeout by identity")
		}
	}
	name, recorded := r.Fresh(f, poll.Stmt, "lastErr"), false
	for ret := range syntax.Own[*ast.ReturnStmt](a.body()) {
		if ret.Pos() > a.Call.End() && f.Text(ret) == "return false, nil" && f.Visible(a.Err, ret.Pos()) {
			r.Before(f, ret, name+" = "+a.Err.Name())
			recorded = true
		}
	}
	if !recorded {
		return "", errShape
	}
	return "wrap the last error in the timeout", r.lift(poll, "", func(l lifted) string {
		timedOut := r.Import(f, poll.Stmt, waitPkg) + ".Interrupted(" + l.err + ") && " + name + " != nil"
		wrap := l.err + " = " + r.Import(f, poll.Stmt, fmtPkg) + `.Errorf("%w: %w", ` + l.err + ", " + name + ")"
		return lines("var "+name+" error", l.assignment(), ifThen(timedOut, wrap))
	})
}
