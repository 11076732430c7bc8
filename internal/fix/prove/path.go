package prove

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// End is how a path ends.
type End int

// The ends of a path.
const (
	Unclear     End = iota // at a test that cannot be decided
	Returns                // at a return statement
	Dies                   // at a call that does not return
	Repeats                // at the end of a loop's round
	FallsOff               // at the end of the function
	Overwritten            // at a statement that assigns to the error
)

// Path is what runs under an assumption.
type Path struct {
	Assumption
	// Steps are the statements that run, other than tests of the error and Last.
	Steps []ast.Stmt
	// Branches are the blocks and cases that tests of the error lead into.
	Branches []ast.Node
	// Tests are the if and switch statements that the error decided.
	Tests []ast.Stmt
	// MayLeave is set when one of the steps may end the path early.
	MayLeave bool
	End      End
	// Last is the statement at which the path ends, if there is one.
	Last ast.Stmt
	// Loop is the loop that repeats.
	Loop ast.Stmt

	call *ast.CallExpr
}

// Return returns the return statement that ends the path, or nil.
func (p Path) Return() *ast.ReturnStmt {
	if p.End != Returns {
		return nil
	}
	ret, _ := p.Last.(*ast.ReturnStmt)
	return ret
}

// Error returns the expression that the path returns as its error, or nil.
func (p Path) Error() ast.Expr {
	ret := p.Return()
	if ret == nil || len(ret.Results) == 0 || p.File.Func(ret).ErrorResult() == nil {
		return nil
	}
	return ret.Results[len(ret.Results)-1]
}

func (p Path) isSource(e ast.Expr) bool {
	return p.call != nil && e == ast.Expr(p.call) || p.Err != nil && p.File.Var(e) == p.Err
}

// ReturnsIt reports whether the path returns the error with its chain.
func (p Path) ReturnsIt() bool {
	if ret := p.Return(); ret != nil && len(ret.Results) == 0 {
		return p.Err != nil && p.File.Func(ret).ErrorResult() == p.Err
	}
	return p.Error() != nil && p.keeps(p.Error(), p.isSource)
}

// Fails reports whether the path ends in a failure that its caller sees.
func (p Path) Fails() bool {
	return p.End == Dies || p.ReturnsIt() || p.Error() != nil && NonNil(p.File, p.Error())
}

// Branch returns the innermost branch that the error led into, or nil.
func (p Path) Branch() ast.Node {
	if len(p.Branches) == 0 {
		return nil
	}
	return p.Branches[len(p.Branches)-1]
}

// Reaches reports whether n is part of what the path runs.
func (p Path) Reaches(n ast.Node) bool {
	holds := func(stmt ast.Stmt) bool { return stmt != nil && syntax.Contains(stmt, n) }
	return slices.ContainsFunc(p.Steps, holds) || holds(p.Last)
}

// From follows the code from stmt on.
func (a Assumption) From(stmt ast.Stmt) Path {
	w := walker{Path: Path{Assumption: a}}
	w.walk(stmt)
	return w.Path
}

// After follows the code that runs once stmt is done.
func (a Assumption) After(stmt ast.Stmt) Path {
	w := walker{Path: Path{Assumption: a}}
	w.walk(w.after(stmt))
	return w.Path
}

func initOf(stmt ast.Stmt) ast.Stmt {
	switch stmt := stmt.(type) {
	case *ast.IfStmt:
		return stmt.Init
	case *ast.SwitchStmt:
		return stmt.Init
	}
	return nil
}

type walker struct {
	Path
	origin ast.Stmt // the assignment that the assumption is about
}

func (w *walker) walk(stmt ast.Stmt) {
	for stmt != nil {
		stmt = w.step(stmt)
	}
}

// step runs stmt and returns the next statement, or nil once the path has ended.
func (w *walker) step(stmt ast.Stmt) ast.Stmt {
	f := w.File
	if stmt == w.origin {
		return w.after(stmt)
	}
	if init := initOf(stmt); init != nil && init != w.origin && f.Assigns(init, w.Err) {
		return w.stop(Overwritten, stmt)
	}
	switch s := stmt.(type) {
	case *ast.ReturnStmt:
		return w.stop(Returns, stmt)
	case *ast.BranchStmt:
		target := f.Target(s)
		if target == nil {
			return w.stop(Unclear, stmt)
		}
		if s.Tok == token.BREAK {
			return w.after(target)
		}
		w.Loop = target
		return w.stop(Repeats, stmt)
	case *ast.IfStmt:
		if w.tests(s) {
			return w.decide(s, s)
		}
	case *ast.SwitchStmt:
		if clause, known := w.clause(s); known && f.Mentions(s, w.Err) {
			w.Tests = append(w.Tests, s)
			if clause == nil {
				return w.after(s)
			}
			return w.enter(s, clause)
		} else if f.Mentions(s, w.Err) {
			return w.stop(Unclear, stmt)
		}
	case *ast.TypeSwitchStmt:
		if f.Mentions(s.Assign, w.Err) {
			return w.stop(Unclear, stmt)
		}
	}
	switch {
	case Fatal(f, stmt):
		return w.stop(Dies, stmt)
	case f.Assigns(stmt, w.Err) && !w.rewraps(stmt):
		return w.stop(Overwritten, stmt)
	}
	w.Steps = append(w.Steps, stmt)
	w.MayLeave = w.MayLeave || len(f.Exits(stmt)) > 0
	return w.after(stmt)
}

func (w *walker) rewraps(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	return ok && len(assign.Lhs) == 1 && w.Kept(assign.Rhs[0])
}

func (w *walker) tests(branch *ast.IfStmt) bool {
	next, chained := branch.Else.(*ast.IfStmt)
	return w.File.Mentions(branch.Cond, w.Err) || chained && w.tests(next)
}

func (w *walker) decide(head, branch *ast.IfStmt) ast.Stmt {
	if head == branch {
		w.Tests = append(w.Tests, head)
	}
	switch w.Holds(branch.Cond) {
	case True:
		return w.enter(head, branch.Body)
	case Unknown:
		return w.stop(Unclear, head)
	}
	switch other := branch.Else.(type) {
	case *ast.IfStmt:
		if other.Init != nil {
			return w.stop(Unclear, head)
		}
		return w.decide(head, other)
	case *ast.BlockStmt:
		return w.enter(head, other)
	}
	return w.after(head)
}

// clause returns the case of a switch with no tag that is taken, if any.
func (a Assumption) clause(choice *ast.SwitchStmt) (taken *ast.CaseClause, known bool) {
	if choice.Tag != nil {
		return nil, false
	}
	for _, stmt := range choice.Body.List {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok {
			return nil, false
		}
		if clause.List == nil {
			taken = clause
		}
		holds := False
		for _, cond := range clause.List {
			holds = max(holds, a.Holds(cond))
		}
		if holds != False {
			return clause, holds == True
		}
	}
	return taken, true
}

func (w *walker) enter(stmt ast.Stmt, branch ast.Node) ast.Stmt {
	w.Branches = append(w.Branches, branch)
	if body := syntax.Body(branch); len(body) > 0 {
		return body[0]
	}
	return w.after(stmt)
}

func (w *walker) after(stmt ast.Stmt) ast.Stmt {
	if next := w.File.Following(stmt); next != nil {
		return next
	}
	if w.Loop = w.File.Loop(stmt); w.Loop != nil {
		return w.stop(Repeats, nil)
	}
	return w.stop(FallsOff, nil)
}

func (w *walker) stop(end End, last ast.Stmt) ast.Stmt {
	w.End, w.Last = end, last
	return nil
}

// Terminates reports whether control never reaches the end of a block.
func Terminates(f *syntax.File, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	case *ast.IfStmt:
		return n.Else != nil && Terminates(f, n.Body) && Terminates(f, n.Else)
	case *ast.ExprStmt:
		return Fatal(f, n)
	}
	body := syntax.Body(n)
	return len(body) > 0 && Terminates(f, body[len(body)-1])
}
