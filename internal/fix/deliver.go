package fix

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var errNoResult = errors.New("the function has no error result, and its callers cannot all be given one")

// delivery is the way in which the code at a call gets an error to its caller.
type delivery struct {
	*rewriter
	*prove.Site
	err string // the name of the call's error
	// deliver writes the statement that delivers an error. It may only run if
	// the condition provided, if there is one, holds.
	deliver  func(err string) string
	provided string
	// returns is set when that code is a return statement.
	returns bool
}

// statement returns the code that delivers err.
func (d *delivery) statement(err string) string {
	if d.provided == "" {
		return d.deliver(err)
	}
	return ifThen(d.provided, d.deliver(err))
}

// when returns an if statement that delivers the call's error under cond.
func (d *delivery) when(cond string) string {
	if d.provided != "" {
		cond += " && " + d.provided
	}
	return ifThen(cond, d.deliver(d.err))
}

// newDelivery prepares the function for a delivery on the given path.
func (r *rewriter) newDelivery(s *prove.Site, lost prove.Path) (*delivery, error) {
	f, fn := s.File, s.File.Func(s.Call)
	d := &delivery{rewriter: r, Site: s, err: "err", returns: true}
	if s.Err != nil {
		d.err = s.Err.Name()
	}
	if f.Deferred(fn) && fn.Sig.Results().Len() == 0 {
		return d, d.throughResult(f.Func(fn.Node))
	}
	for _, step := range lost.Steps {
		if _, name := f.Method(prove.CallOf(step)); slices.Contains([]string{"Unlock", "RUnlock", "Done", "Close", "Release"}, name) {
			return nil, errors.New("an early return would skip " + f.Text(step))
		}
	}
	d.deliver = func(err string) string { return r.failure(f, s.Stmt, err) }
	var loop ast.Stmt
	if _, ranges := lost.Loop.(*ast.RangeStmt); ranges && lost.End == prove.Repeats && !r.finding.Evidence.Retry.Valid() {
		loop = lost.Loop
	}
	if fn.ErrorResult() == nil {
		d.deliver = plainReturn
		if err := d.addResult(fn, loop, lost); err != nil {
			return nil, err
		}
	}
	if loop != nil {
		return d, d.collect(loop, fn)
	}
	return d, nil
}

// throughResult delivers from a deferred function, by the named result of its parent.
func (d *delivery) throughResult(parent syntax.Func) error {
	f, result := d.File, parent.ErrorResult()
	if result == nil {
		return errNoResult
	}
	name := result.Name()
	if name == "" || name == "_" {
		name = d.Fresh(f, d.Stmt, "retErr")
		d.nameResults(parent, name)
	} else if shadow := f.Lookup(name, d.Last().End()-1); d.Err == result || shadow != result && shadow != d.Err {
		return errShape
	}
	if d.err == name {
		var scope ast.Node = parent.Body
		if d.Err == nil || d.Assign != d.Stmt && syntax.Declares(d.Assign, d.Err) {
			scope = d.Stmt
		}
		d.err = d.FreshWithin(f, scope, d.Stmt, errorHint(f, d.Call))
		d.Rename(f, parent.Body, d.Err, d.err, parent.Body)
	}
	succeeded := false
	for earlier := range f.Earlier(d.Stmt) {
		guard, ok := earlier.(*ast.IfStmt)
		if succeeded = ok && f.Text(guard.Cond) == name+" != nil" && prove.Terminates(f, guard.Body); succeeded || f.Assigns(earlier, result) {
			break
		}
	}
	if !succeeded {
		d.provided = name + " == nil"
	}
	d.returns, d.deliver = false, func(err string) string { return name + " = " + err }
	return nil
}

func (d *delivery) nameResults(fn syntax.Func, name string) {
	f, fields := d.File, fn.Type.Results.List
	if names := fields[len(fields)-1].Names; len(names) > 0 {
		d.Replace(f, names[len(names)-1], name)
		return
	}
	var named []string
	for _, field := range fields[:len(fields)-1] {
		named = append(named, "_ "+f.Text(field.Type))
	}
	d.Replace(f, fn.Type.Results, "("+strings.Join(append(named, name+" error"), ", ")+")")
}

// addResult gives an error result to a function that has none, and makes each
// caller return it.
func (d *delivery) addResult(fn syntax.Func, loop ast.Stmt, lost prove.Path) error {
	f := d.File
	decl, ok := fn.Node.(*ast.FuncDecl)
	if !ok || fn.Sig.Results().Len() > 0 {
		return errNoResult
	}
	users, all := f.Users(decl)
	if !all || len(users) == 0 {
		return errNoResult
	}
	for _, user := range users {
		call := prove.SiteOf(user.File, user.Call())
		if call == nil || prove.CallOf(call.Stmt) != call.Call || syntax.Contains(decl, call.Call) && user.File == f {
			return errNoResult
		}
		if strings.HasSuffix(user.File.Name, "_test.go") {
			continue
		}
		// A loop that never gives up on an error should not begin to.
		if loop := user.File.Loop(call.Call); user.File.Func(call.Call).ErrorResult() == nil || loop != nil && len(user.File.Exits(loop)) == 0 {
			return errNoResult
		}
		d.Replace(user.File, call.Stmt, ifThen("err := "+user.File.Text(call.Call)+"; err != nil", d.failure(user.File, call.Stmt, "err")))
	}
	d.Insert(f, fn.Type.Params.End(), " error")
	for ret := range syntax.Own[*ast.ReturnStmt](fn.Body) {
		if ret != lost.Return() || d.On(prove.Success).Reaches(ret) {
			d.Insert(f, ret.End(), " nil")
		}
	}
	if !prove.Terminates(f, fn.Body) && (loop == nil || loop != fn.Body.List[len(fn.Body.List)-1]) {
		d.Insert(f, fn.Body.Rbrace, "return nil\n")
	}
	return nil
}

// collect lets a loop over several objects finish before their errors are returned.
func (d *delivery) collect(loop ast.Stmt, fn syntax.Func) error {
	f := d.File
	if f.Loop(loop) != nil || !d.module.joinsErrors() {
		return errors.New("returning from the loop would skip the other objects")
	}
	errs := d.Fresh(f, loop, "errs", "writeErrs")
	joined := d.Import(f, loop, errorsPkg) + ".Join(" + errs + "...)"
	d.Before(f, loop, "var "+errs+" []error")
	next, _ := f.Next(loop).(*ast.ReturnStmt)
	switch {
	case next != nil && len(next.Results) > 0 && f.IsNil(next.Results[len(next.Results)-1]):
		d.Replace(f, next.Results[len(next.Results)-1], joined)
	case loop == fn.Body.List[len(fn.Body.List)-1]:
		d.After(f, loop, d.statement(joined))
	default:
		d.After(f, loop, ifThen("err := "+joined+"; err != nil", d.statement("err")))
	}
	d.returns = false
	d.deliver = func(err string) string { return errs + " = append(" + errs + ", " + err + ")" }
	return nil
}

// discarded delivers the error of a call that is a statement, or is assigned to _.
func (d *delivery) discarded() error {
	f := d.File
	targets := strings.Repeat("_, ", len(d.Results())-1)
	if d.Assign == nil || !slices.ContainsFunc(d.Assign.Lhs, func(e ast.Expr) bool { return !syntax.IsBlank(e) }) {
		d.Replace(f, d.Stmt, d.when(targets+d.err+" := "+f.Text(d.Call)+"; "+d.err+" != nil"))
		return nil
	}
	name, declare := d.errorName(f, d.Stmt, d.err, errorHint(f, d.Call), d.Assign.Tok == token.DEFINE)
	if declare && d.Assign.Tok == token.ASSIGN {
		d.Insert(f, d.Stmt.Pos(), "var "+name+" error\n")
	}
	d.Replace(f, d.Assign.Lhs[len(d.Assign.Lhs)-1], name)
	d.After(f, d.Stmt, ifThen(name+" != nil", d.statement(name)))
	return nil
}

// instead delivers at a return that only the failed call leads to.
func (d *delivery) instead(ret *ast.ReturnStmt) error {
	f := d.File
	switch {
	case !f.Visible(d.Err, ret.Pos()):
		return errShape
	case !d.returns:
		d.Before(f, ret, d.statement(d.err))
	case len(ret.Results) == 0:
		d.Replace(f, ret, d.statement(d.err))
	default:
		last := ret.Results[len(ret.Results)-1]
		if v := errorIn(f, last); v != nil && v != d.Err {
			d.Rename(f, last, v, d.err, last)
			return nil
		}
		if !f.IsNil(last) {
			return errShape
		}
		d.Replace(f, last, d.err)
	}
	return nil
}

// atEnd delivers at the end of a branch that only the failed call leads to.
func (d *delivery) atEnd(branch ast.Node) {
	f, body := d.File, syntax.Body(branch)
	if len(body) > 0 {
		if jump, ok := body[len(body)-1].(*ast.BranchStmt); ok && d.returns {
			d.Replace(f, jump, d.statement(d.err))
			return
		} else if prove.Terminates(f, branch) {
			d.Before(f, body[len(body)-1], d.statement(d.err))
			return
		}
	}
	d.Append(f, branch, d.statement(d.err))
}

// otherwise delivers the errors that a test for Conflict leaves out.
func (d *delivery) otherwise(conflict, other prove.Path) error {
	f := d.File
	test, ok := f.Parent(conflict.Branch()).(*ast.IfStmt)
	if !ok || test.Else != nil || other.End == prove.Unclear {
		return errShape
	}
	otherwise := d.when(d.err + " != nil")
	if prove.Failed(f, test, d.Err) && d.provided == "" {
		otherwise = "{\n" + d.deliver(d.err) + "\n}"
	}
	d.Insert(f, test.End(), " else "+otherwise)
	return nil
}

// before delivers under a condition, ahead of a statement that tests the error.
func (d *delivery) before(test ast.Stmt, cond string) error {
	if test == d.Stmt || !d.returns {
		return errShape
	}
	d.Before(d.File, test, ifThen(cond, d.statement(d.err)))
	return nil
}

// besideOthers delivers a Conflict that test keeps out of the branch for other errors.
func (d *delivery) besideOthers(test ast.Expr) error {
	f, check := d.File, d.Check()
	if err := d.settle(f, test, false); err != nil {
		return err
	}
	deliver := ifThen(f.Renamed(test, d.Err, d.err), d.statement(d.err))
	if d.returns {
		d.Prepend(f, check.Body, deliver)
	} else {
		d.Insert(f, check.Cond.Pos(), strings.TrimPrefix(deliver, "if ")+" else if ")
	}
	return nil
}
