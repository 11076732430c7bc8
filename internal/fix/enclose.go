package fix

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// enclosure is the statements from a read to a write, moving into a new retry.
type enclosure struct {
	move
	write    *prove.Site
	conflict prove.Path
	backoff  string
	// refresh, if set, writes the code that reads the object again after a Conflict.
	refresh func(err string) string
}

// enclose puts the statements from first to the write in a retry. Each attempt
// gets object anew. refresh is nil if the statements begin with a read.
func (r *rewriter) enclose(s *prove.Site, first ast.Stmt, object *types.Var, cached bool, refresh func(err string) string) error {
	f := s.File
	last := f.Beside(first, s.Last())
	if last == nil || f.Loop(s.Call) != f.Loop(first) || !s.Fails() {
		return errors.New("the write runs in a loop of its own, after one read")
	}
	e := &enclosure{move: move{rewriter: r, f: f, leave: plainReturn}, write: s, conflict: s.On(prove.Conflict), backoff: "DefaultRetry", refresh: refresh}
	if cached {
		e.backoff = "DefaultBackoff"
	}
	returned := e.returnsPlainly(first)
	if returned {
		last = f.Beside(first, e.conflict.Last)
		if last.Pos() < s.Last().Pos() {
			last = f.Beside(first, s.Last())
		}
	}
	e.stmts = f.Run(first, last)
	if err := prove.Repeatable(f, e.stmts, s.Call, object); err != nil {
		return err
	}
	if err := e.checkRest(); err != nil {
		return err
	}
	if refresh != nil && !returned && f.Parent(s.Stmt) != f.Parent(first) {
		return errShape
	}
	switch {
	case returned:
		return e.keepHandler()
	case f.Parent(s.Stmt) == f.Parent(first):
		return e.cutAtWrite()
	}
	return e.moveHandlerOut()
}

// returnsPlainly reports whether the write's error is only returned, by a
// statement that can move with the others.
func (e *enclosure) returnsPlainly(first ast.Stmt) bool {
	c := e.conflict
	if c.Return() == nil || len(c.Steps) > 0 || e.f.Beside(first, c.Last) == nil || testFor(c) != nil {
		return false
	}
	return c.ReturnsIt() || e.module.wraps() && maskOf(c) != nil && e.f.Called(maskOf(c)) == "fmt.Errorf"
}

// checkRest checks what follows the write within the closure. It runs once,
// unless it fails with a Conflict of its own.
func (e *enclosure) checkRest() error {
	for range syntax.Own[*ast.DeferStmt](e.stmts.Block()) {
		return errors.New("a deferred call would run too early")
	}
	if writesBesides(e.write, e.stmts.Block()) {
		return errOtherWrites
	}
	success := e.write.On(prove.Success)
	for _, stmt := range append(success.Steps, success.Last) {
		if stmt == nil || stmt == e.write.Stmt || !syntax.Contains(e.stmts, stmt) {
			continue
		}
		for ret := range syntax.Own[*ast.ReturnStmt](stmt) {
			for _, result := range ret.Results {
				if syntax.IsError(e.f.Info.TypeOf(result)) && !success.Kept(result) {
					return errors.New("a failure after the write could repeat it")
				}
			}
		}
	}
	return nil
}

// errName returns the variable that takes the retry's error, and whether that
// must be declared.
func (e *enclosure) errName() (string, bool) {
	f, scope := e.f, e.f.Scope(e.stmts[0])
	candidates := append([]*types.Var{e.write.Err}, f.Locals(e.stmts.Block())...)
	for _, v := range candidates {
		if v == nil || !syntax.IsError(v.Type()) || !f.Assigns(e.stmts.Block(), v) || v != e.write.Err && v.Name() != "err" {
			continue
		}
		if !syntax.Declares(e.stmts, v) || v.Parent() == scope {
			return v.Name(), syntax.Declares(e.stmts, v)
		}
	}
	return e.errorName(f, e.stmts[len(e.stmts)-1], "err", "retryErr", false)
}

func (e *enclosure) stays(id *ast.Ident) bool { return !syntax.Contains(e.stmts, id) }

func (e *enclosure) rewriteExits(except ...ast.Node) error {
	for _, exit := range e.f.Exits(e.stmts.Block()) {
		if slices.ContainsFunc(except, func(n ast.Node) bool { return syntax.Contains(n, exit) }) {
			continue
		}
		if err := e.exit(exit); err != nil {
			return err
		}
	}
	return nil
}

// keepHandler moves the write's return into the closure with the rest.
func (e *enclosure) keepHandler() error {
	f := e.f
	if !e.conflict.ReturnsIt() {
		if err := e.wrapInstead(f, maskOf(e.conflict), e.conflict.Err); err != nil {
			return err
		}
	}
	if err := e.addRefresh(); err != nil {
		return err
	}
	last := e.stmts[len(e.stmts)-1]
	if next, ok := f.Next(last).(*ast.ReturnStmt); ok && f.Text(next) == "return nil" {
		e.stmts, last = append(e.stmts, next), next
	}
	if ret := e.conflict.Return(); len(ret.Results) == 1 && len(e.write.Results()) == 2 && ret.Results[0] == ast.Expr(e.write.Call) {
		return e.keepResult(ret)
	}
	e.failure, _ = results(f, e.conflict.Return())
	e.direct = true
	tail := ""
	final, terminal := last.(*ast.ReturnStmt)
	switch {
	case terminal:
		prefix, _ := results(f, final)
		e.ending = "return " + prefix + "nil"
	case prove.Terminates(f, last):
		terminal, e.ending = true, "return "+e.failure+"nil"
	default:
		tail, e.ending = "return nil", endingOf(prove.Assumption{File: f}.After(last))
	}
	if err := e.rewriteExits(); err != nil {
		return err
	}
	name, declare := e.errName()
	if check := e.write.Check(); tail != "" && ast.Stmt(check) == last && e.onlyReturns(check) {
		e.Take(f, check.Pos(), check.End())
		if tail = "return " + e.write.Err.Name(); check.Init != nil {
			tail = e.lastStep(name)
		}
		e.Replace(f, check, tail)
		tail = ""
	}
	after := lines(e.carriedExit(), ifThen(name+" != nil", "return "+e.failure+name), e.earlyExit())
	if terminal && e.early == "" && e.ending == "return "+e.failure+"nil" {
		after = lines(e.carriedExit(), "return "+e.failure+name)
	} else if terminal {
		after = lines(after, e.ending)
	}
	return e.finish(name, declare, "", tail, after)
}

func (e *enclosure) addRefresh() error {
	f, s := e.f, e.write
	switch {
	case e.refresh == nil:
	case e.conflict.Branch() != nil:
		e.Prepend(f, e.conflict.Branch(), e.refresh(s.Err.Name()))
	case s.Assign == s.Stmt:
		e.After(f, s.Stmt, e.refresh(s.Err.Name()))
	case len(s.Results()) == 1 && e.conflict.Error() == ast.Expr(s.Call):
		name, _ := e.errorName(f, s.Stmt, "err", "updateErr", false)
		e.Insert(f, s.Stmt.Pos(), name+" := "+f.Text(s.Call)+"\n"+e.refresh(name)+"\n")
		e.Replace(f, s.Call, name)
	default:
		return errShape
	}
	return nil
}

// onlyReturns reports whether the check of the write's error does no more than return it.
func (e *enclosure) onlyReturns(check *ast.IfStmt) bool {
	f, err := e.f, e.write.Err
	return e.refresh == nil && check.Else == nil && f.Text(check.Cond) == err.Name()+" != nil" && !f.Commented(check) &&
		e.conflict.Error() != nil && f.Var(e.conflict.Error()) == err && len(check.Body.List) == 1
}

// keepResult handles a function that returns both results of the write.
func (e *enclosure) keepResult(ret *ast.ReturnStmt) error {
	f := e.f
	if !prove.Terminates(f, e.stmts.Block()) {
		return errExits
	}
	result := e.Fresh(f, ret, "updated", "result")
	for _, exit := range f.Exits(e.stmts.Block()) {
		other, ok := exit.(*ast.ReturnStmt)
		switch {
		case !ok || len(other.Results) == 0:
			return errExits
		case len(other.Results) == 1:
			name, declare := e.errorName(f, other, "err", "writeErr", false)
			text := result + ", " + name + " = " + f.Text(other.Results[0]) + "\nreturn " + name
			if declare && f.Lookup(name, other.Pos()) == nil {
				text = "var " + name + " error\n" + text
			}
			e.Replace(f, other, text)
		case f.IsNil(other.Results[0]):
			e.ReplaceRange(f, other.Results[0].Pos(), other.Results[1].Pos(), "")
		default:
			e.ReplaceRange(f, other.Pos(), other.Results[1].Pos(), result+" = "+f.Text(other.Results[0])+"\nreturn ")
		}
	}
	name, declare := e.errName()
	declaration := "var " + result + " " + e.Type(f, e.stmts[0], f.Func(ret).Sig.Results().At(0).Type())
	return e.finish(name, declare, declaration, "", "return "+result+", "+name)
}

// finish replaces the statements by the retry and what follows it.
func (e *enclosure) finish(name string, declare bool, declarations, tail, after string) error {
	f, first := e.f, e.stmts[0]
	hoisted, err := e.hoist(e.stays, name, false)
	if err != nil {
		return err
	}
	pos, end := f.Start(first), f.Finish(e.stmts)
	closure := "func() error {\n" + lines(e.Take(f, pos, end), tail) + "\n}"
	e.ReplaceRange(f, pos, end, lines(declarations, hoisted, e.retry(closure, name, declare, after)))
	return nil
}

// retry returns the code that runs closure, puts its error in name and goes on with after.
func (e *enclosure) retry(closure, name string, declare bool, after string) string {
	f, first := e.f, e.stmts[0]
	pkg := e.Import(f, first, retryPkg)
	call := func(closure string) string {
		return pkg + ".RetryOnConflict(" + pkg + "." + e.backoff + ", " + closure + ")"
	}
	switch {
	case e.module.hidesCancellation():
		return lines(e.flags(), e.guarded(f, first, closure, call, lifted{err: name, newErr: declare}), after)
	case after == "return "+name:
		return "return " + call(closure)
	}
	return lines(e.flags(), lifted{call: call(closure), err: name, define: declare}.assignment(), after)
}
