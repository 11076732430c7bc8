package fix

import (
	"errors"
	"go/ast"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// exceptConflict returns a 409 as an ordinary error, ahead of what marks it as terminal.
func exceptConflict(r *rewriter) (string, error) {
	f, n := r.program.At(r.finding.Evidence.Sink)
	sink, ok := n.(ast.Expr)
	if !ok || f.Stmt(sink) == nil {
		return "", errShape
	}
	if address, ok := f.Parent(sink).(*ast.UnaryExpr); ok {
		sink = address
	}
	err, stmt := errorIn(f, sink), f.Stmt(sink)
	if err == nil {
		return "", errShape
	}
	chain := r.chain()
	inner := slices.IndexFunc(chain, func(s *prove.Site) bool {
		return s != nil && s.File == f && (s.Err == err || s.On(prove.Conflict).Reaches(sink))
	})
	if err := r.passOn(chain[:max(inner, 0)], prove.Conflict); err != nil {
		return "", err
	}
	var tests []string
	for _, class := range r.classes() {
		var path prove.Path
		if inner >= 0 && chain[inner].Err == err {
			path = chain[inner].On(class)
		} else if fn := f.Func(sink); syntax.Declares(fn.Type, err) {
			path = prove.Assumption{File: f, Err: err, Class: class}.From(fn.Body.List[0])
		}
		if path.End == prove.Unclear || path.End == prove.Overwritten || path.Reaches(sink) {
			tests = append(tests, r.is(f, stmt, class, err.Name()))
		}
	}
	if len(tests) == 0 {
		return "", errShape
	}
	const message = "keep a 409 from being terminal"
	if assign, ok := stmt.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && f.Var(assign.Lhs[0]) == err && assign.Rhs[0] == sink {
		r.Replace(f, stmt, ifThen("!"+strings.Join(tests, " && !"), f.Text(stmt)))
		return message, nil
	}
	if _, ok := stmt.(*ast.ReturnStmt); !ok {
		return "", errors.New("the terminal error is not returned on the spot")
	}
	plain := err.Name()
	if call, ok := sink.(*ast.CallExpr); ok && len(call.Args) == 1 {
		plain = f.Text(call.Args[0])
	}
	// What the branch does first, such as recording the failure, is for terminal errors too.
	at := stmt
	if before, _ := f.Split(stmt); len(before) > 0 && prove.Failed(f, before[0], err) && f.Portable(stmt, before[0].Pos()) &&
		!f.Assigns(syntax.Stmts(before).Block(), err) && slices.ContainsFunc(before, func(s ast.Stmt) bool { return !prove.Logs(f, s) && len(f.Exits(s)) == 0 }) {
		at = before[0]
	}
	r.Before(f, at, ifThen(strings.Join(tests, " || "), f.Between(stmt.Pos(), sink.Pos())+plain+f.Between(sink.End(), stmt.End())))
	return message, nil
}

// classes returns the 409s that the write can meet.
func (r *rewriter) classes() []prove.Class {
	if strings.HasPrefix(r.verb(), "Create") {
		return []prove.Class{prove.AlreadyExists, prove.Conflict}
	}
	return []prove.Class{prove.Conflict}
}
