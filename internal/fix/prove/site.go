package prove

import (
	"go/ast"
	"go/types"

	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// Site is a call and what its statement does with the results.
type Site struct {
	File *syntax.File
	Call *ast.CallExpr
	// Stmt holds the call and stands in a list of statements.
	Stmt ast.Stmt
	// Assign takes the results. It is Stmt, or the init statement of Stmt.
	Assign *ast.AssignStmt
	// Err is the variable that takes the error.
	Err *types.Var
}

// SiteOf returns the site of a call within a function, or nil.
func SiteOf(f *syntax.File, n ast.Node) *Site {
	call, ok := n.(*ast.CallExpr)
	if !ok || call == nil || f.Stmt(call) == nil {
		return nil
	}
	s := &Site{File: f, Call: call, Stmt: f.Stmt(call)}
	if assign, ok := f.Parent(call).(*ast.AssignStmt); ok && len(assign.Rhs) == 1 && (assign == s.Stmt || f.Parent(assign) == s.Stmt) {
		s.Assign = assign
		if v := f.Var(assign.Lhs[len(assign.Lhs)-1]); v != nil && syntax.IsError(v.Type()) {
			s.Err = v
		}
	}
	return s
}

// Results returns the types of the call's results.
func (s *Site) Results() []types.Type {
	tuple, ok := s.File.Info.TypeOf(s.Call).(*types.Tuple)
	if !ok {
		return []types.Type{s.File.Info.TypeOf(s.Call)}
	}
	var results []types.Type
	for v := range tuple.Variables() {
		results = append(results, v.Type())
	}
	return results
}

// Fails reports whether the call's last result is an error.
func (s *Site) Fails() bool {
	results := s.Results()
	return len(results) > 0 && syntax.IsError(results[len(results)-1])
}

// Discards reports whether the statement is only the call, with no use of its error.
func (s *Site) Discards() bool {
	return CallOf(s.Stmt) == s.Call || s.Assign != nil && s.Assign == s.Stmt && syntax.IsBlank(s.Assign.Lhs[len(s.Assign.Lhs)-1])
}

// Result returns what takes the call's object, or nil.
func (s *Site) Result() ast.Expr {
	if s.Assign == nil || len(s.Assign.Lhs) != 2 {
		return nil
	}
	return s.Assign.Lhs[0]
}

// Check returns the if statement that tests the error straight away, or nil.
func (s *Site) Check() *ast.IfStmt {
	if s.Assign == nil {
		return nil
	}
	check, ok := s.Stmt.(*ast.IfStmt)
	if !ok {
		if check, ok = s.File.Next(s.Stmt).(*ast.IfStmt); !ok || check.Init != nil {
			return nil
		}
	}
	if !s.File.Mentions(check.Cond, s.Err) {
		return nil
	}
	return check
}

// Last returns the check of the error, or else the call's statement.
func (s *Site) Last() ast.Stmt {
	if check := s.Check(); check != nil {
		return check
	}
	return s.Stmt
}

// Assume returns the assumption that the call ends in class.
func (s *Site) Assume(class Class) Assumption {
	return Assumption{File: s.File, Err: s.Err, Class: class}
}

// On follows the code after the call has ended in class.
func (s *Site) On(class Class) Path {
	w := walker{Path: Path{Assumption: s.Assume(class)}, origin: s.Assign}
	switch ret, ok := s.Stmt.(*ast.ReturnStmt); {
	case ok:
		w.End, w.Last, w.call = Returns, ret, s.Call
	case s.Err != nil:
		w.walk(s.Stmt)
	case s.Discards():
		w.walk(w.after(s.Stmt))
	}
	return w.Path
}
