package fix

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// cutAtWrite ends the closure with the write, and leaves the code that deals
// with its error where it is.
func (e *enclosure) cutAtWrite() error {
	f, s := e.f, e.write
	check, inIf := s.Stmt.(*ast.IfStmt)
	if s.Err == nil || s.Assign != s.Stmt && !inIf {
		return errShape
	}
	e.stmts = f.Run(e.stmts[0], s.Stmt)
	e.ending = endingOf(s.On(prove.Success))
	name, declare := e.errName()
	tail, after := e.returnErr(), ""
	var handling ast.Node
	if inIf {
		handling = syntax.Range{From: check.Cond.Pos(), To: check.End()}
		e.outside = append(e.outside, check.Cond, check.Body)
		if check.Else != nil {
			e.outside = append(e.outside, check.Else)
		}
		e.Rename(f, check, s.Err, name, handling)
		after = "if " + e.Take(f, handling.Pos(), handling.End())
		e.Replace(f, check, e.lastStep(name))
		tail = ""
	}
	if err := e.shareHandler(handling); err != nil {
		return err
	}
	return e.finish(name, declare, "", tail, lines(e.carriedExit(), e.earlyExit(), after))
}

// lastStep returns the write of an if statement as the end of the closure.
func (e *enclosure) lastStep(outer string) string {
	f, s := e.f, e.write
	if len(s.Assign.Lhs) == 1 && e.refresh == nil {
		return "return " + f.Text(s.Call)
	}
	declared := slices.ContainsFunc(e.stmts, func(stmt ast.Stmt) bool {
		assign, ok := stmt.(*ast.AssignStmt)
		return ok && assign.Tok == token.DEFINE && slices.ContainsFunc(assign.Lhs, func(target ast.Expr) bool { return f.Text(target) == s.Err.Name() })
	})
	op := " = "
	if syntax.Declares(s.Assign, s.Err) && (s.Result() != nil && f.Var(s.Result()) != nil || !declared || s.Err.Name() != outer) {
		op = " := "
	}
	return f.Between(s.Assign.Pos(), s.Assign.Lhs[len(s.Assign.Lhs)-1].End()) + op + f.Text(s.Call) + "\n" + e.returnErr()
}

// returnErr returns the end of a closure whose last statement is the write.
func (e *enclosure) returnErr() string {
	err := e.write.Err.Name()
	if e.refresh == nil {
		return "return " + err
	}
	return e.refresh(err) + "\nreturn " + err
}

// moveHandlerOut handles a write that stands in a branch: what deals with its
// error moves to after the retry.
func (e *enclosure) moveHandlerOut() error {
	f, s := e.f, e.write
	check := s.Check()
	success := s.On(prove.Success)
	goesOn := slices.ContainsFunc(append(success.Steps, success.Last), func(stmt ast.Stmt) bool { return stmt != nil && syntax.Contains(e.stmts, stmt) })
	if s.Err == nil || prove.Terminates(f, e.stmts.Block()) {
		return errShape
	}
	e.ending = endingOf(prove.Assumption{File: f, Err: s.Err}.After(e.stmts[len(e.stmts)-1]))
	name, declare := e.errName()
	var handling ast.Node
	after := ""
	switch {
	case check == nil && s.Assign == s.Stmt && !goesOn && name == s.Err.Name():
		e.After(f, s.Stmt, "return "+name)
	case check == nil, check.Else != nil, e.conflict.Holds(check.Cond) != prove.True, f.Text(check.Cond) != s.Err.Name()+" != nil",
		goesOn && !prove.Terminates(f, check.Body):
		return errShape
	default:
		handling, e.outside = check.Body, append(e.outside, check.Body)
		after = "if " + name + " != nil " + f.Renamed(check.Body, s.Err, name)
		e.Replace(f, check.Body, "{\nreturn "+s.Err.Name()+"\n}")
	}
	if err := e.shareHandler(handling); err != nil {
		return err
	}
	return e.finish(name, declare, "", "return nil", lines(e.carriedExit(), e.earlyExit(), after))
}

// shareHandler rewrites the exits. A failure that is handled word for word as
// the write's is goes to that one handler.
func (e *enclosure) shareHandler(handling ast.Node) error {
	f, s := e.f, e.write
	var shared []ast.Node
	if check := s.Check(); check != nil && f.Text(check.Cond) == s.Err.Name()+" != nil" && prove.Terminates(f, check.Body) {
		for other := range syntax.Own[*ast.IfStmt](e.stmts.Block()) {
			if other.End() <= s.Stmt.Pos() && f.Text(other.Cond) == f.Text(check.Cond) && slices.Equal(strings.Fields(f.Text(other.Body)), strings.Fields(f.Text(check.Body))) {
				e.Replace(f, other.Body, "{\nreturn "+s.Err.Name()+"\n}")
				shared = append(shared, other.Body)
			}
		}
	}
	if handling != nil {
		shared = append(shared, handling)
	}
	return e.rewriteExits(shared...)
}
