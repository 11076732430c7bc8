package fix

import (
	"errors"
	"go/ast"
	"slices"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// replaceLoop turns a loop that reads, changes and writes until no Conflict is
// left into RetryOnConflict.
func replaceLoop(r *rewriter) (string, error) {
	a, err := r.attempt()
	if err != nil {
		return "", err
	}
	loop, ok := a.loop.(*ast.ForStmt)
	if !ok || a.Err == nil || a.File.Parent(a.Stmt) != loop.Body {
		return "", errShape
	}
	if r.finding.Evidence.Reconciled {
		return "", errReconciled
	}
	f := a.File
	rd := readBefore(f, a.Stmt, a.Call)
	if rd == nil || !syntax.Contains(loop, rd.Call) {
		return "", errors.New("the loop does not read the object at the start of each round")
	}
	if loop.Init != nil || loop.Cond != nil || loop.Post != nil {
		return "", errors.New("the loop has a bound of its own to keep")
	}
	conflict, other, success := a.On(prove.Conflict), a.On(prove.Forbidden), a.On(prove.Success)
	inLoop := func(stmt ast.Stmt) bool { return syntax.Contains(loop, stmt) }
	if conflict.Loop != a.loop || slices.ContainsFunc(conflict.Steps, func(s ast.Stmt) bool { return !announces(f, s) || is[*ast.SelectStmt](s) }) ||
		!other.Fails() || len(other.Steps) > 0 || slices.ContainsFunc(success.Steps, inLoop) || a.On(prove.NotFound).Last != other.Last || other.Error() == nil {
		return "", errShape
	}
	if len(f.Comments(a.Assign.End(), loop.End())) > 0 {
		return "", errComment
	}
	e := &enclosure{move: move{rewriter: r, f: f, leave: plainReturn, direct: true}, write: a.Site, backoff: "DefaultBackoff"}
	e.stmts = f.Run(loop.Body.List[0], a.Stmt)
	if err := prove.Repeatable(f, e.stmts, a.Call, rd.fresh()); err != nil {
		return "", err
	}
	if writesBesides(a.Site, loop) {
		return "", errOtherWrites
	}
	return "use RetryOnConflict, which is bounded and waits", e.replaceLoop(loop, other, success)
}

func (e *enclosure) replaceLoop(loop *ast.ForStmt, other, success prove.Path) error {
	f, s := e.f, e.write
	if !other.ReturnsIt() || success.Last == nil {
		return errShape
	}
	e.failure, _ = results(f, other.Return())
	e.ending = endingOf(success)
	for _, exit := range f.Exits(e.stmts.Block()) {
		if exit.Pos() > s.Stmt.Pos() {
			continue
		}
		if jump, ok := exit.(*ast.BranchStmt); ok && f.Target(jump) == loop {
			return errExits
		}
		if err := e.exit(exit); err != nil {
			return err
		}
	}
	name, declare := e.errorName(f, loop, "err", "retryErr", false)
	after := lines(e.carriedExit(), ifThen(name+" != nil", "return "+e.failure+name), e.earlyExit())
	if syntax.Contains(loop, success.Last) {
		e.outside = append(e.outside, success.Last)
		if after = lines(after, e.ending); e.ending == "return "+e.failure+"nil" && e.early+e.carriedErr == "" {
			after = "return " + e.failure + name
		}
	}
	hoisted, err := e.hoist(func(*ast.Ident) bool { return false }, s.Err.Name(), false)
	if err != nil {
		return err
	}
	write := e.Take(f, s.Assign.Pos(), s.Assign.End())
	switch {
	case s.Assign != s.Stmt:
		write = "if " + write + "; " + s.Err.Name() + " != nil {\nreturn " + f.Text(other.Error()) + "\n}\nreturn nil"
	case f.Var(other.Error()) == s.Err:
		write += "\nreturn " + s.Err.Name()
	default:
		write += "\n" + ifThen(s.Err.Name()+" != nil", "return "+f.Text(other.Error())) + "\nreturn nil"
	}
	body := e.Take(f, loop.Body.Lbrace+1, s.Stmt.Pos()) + write
	e.Replace(f, loop, lines(hoisted, e.retry("func() error {"+body+"\n}", name, declare, after)))
	return nil
}
