package fix

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// filter tells the errors that end a retry from those that it is for.
type filter struct {
	*rewriter
	*attempt
	// conflictOnly is set for a plain read-modify-write. Any other retry may be
	// there to ride out an outage, and only stops on permanent errors.
	conflictOnly bool
}

func (r *rewriter) newFilter() (*filter, error) {
	a, err := r.attempt()
	if err != nil {
		return nil, err
	}
	f, body := a.File, a.body()
	locked := strings.HasPrefix(r.verb(), "Update") || r.verb() == "Patch" && strings.Contains(strings.ToLower(f.Text(body)), "resourceversion") ||
		strings.Contains(f.Text(body), "WithOptimisticLock")
	rereads := prove.Finds(f, body, (*prove.Request).Reads)
	creates := prove.Finds(f, body, func(q *prove.Request) bool { return strings.HasPrefix(q.Verb, "Create") })
	flt := &filter{r, a, r.finding.Tier == finding.Default && locked && rereads && !creates}
	if a.Err != nil && (testFor(a.On(prove.Conflict)) != nil || testFor(a.On(prove.NotFound)) != nil || a.On(prove.Conflict).End == prove.Unclear) {
		flt.conflictOnly = false
	}
	if flt.conflictOnly {
		return flt, r.passOn(a.helpers, prove.Conflict)
	}
	return flt, r.passOn(a.helpers, prove.Forbidden)
}

func (flt *filter) message() string {
	if flt.conflictOnly {
		return "retry only on Conflict"
	}
	return "stop retrying on Forbidden and Invalid"
}

// stops returns the condition under which err ends the retry.
func (flt *filter) stops(f *syntax.File, at ast.Node, err string, failed bool) string {
	if !flt.conflictOnly {
		return flt.is(f, at, prove.Forbidden, err) + " || " + flt.is(f, at, "IsInvalid", err)
	}
	if failed {
		return "!" + flt.is(f, at, prove.Conflict, err)
	}
	return err + " != nil && !" + flt.is(f, at, prove.Conflict, err)
}

// predicate returns a function that says whether an error is to be retried, and
// keeps to what old, if not empty, refuses.
func (flt *filter) predicate(f *syntax.File, at ast.Node, old string) string {
	if flt.conflictOnly && old == "" {
		return flt.Import(f, at, apiErrorsPkg) + ".IsConflict"
	}
	cond := "!" + flt.is(f, at, prove.Forbidden, "err") + " && !" + flt.is(f, at, "IsInvalid", "err")
	if old != "" {
		cond = old + "(err) && " + cond
	}
	return "func(err error) bool {\nreturn " + cond + "\n}"
}

// passesOn makes the attempt itself return the write's error with its chain.
func (flt *filter) passesOn() error {
	if flt.conflictOnly {
		return flt.passOn([]*prove.Site{flt.Site}, prove.Conflict)
	}
	return flt.passOn([]*prove.Site{flt.Site}, prove.Forbidden)
}

// narrowPredicate narrows the predicate of retry.OnError.
func narrowPredicate(r *rewriter) (string, error) {
	flt, err := r.newFilter()
	if err != nil {
		return "", err
	}
	s := flt.library
	if !flt.from(prove.Retry) || len(s.Call.Args) != 3 {
		return "", errShape
	}
	f, old := s.File, s.Call.Args[1]
	lit, _ := old.(*ast.FuncLit)
	trivial := lit != nil && acceptsAll(f, lit) && !f.Commented(lit)
	flt.conflictOnly = flt.conflictOnly && trivial
	if err := flt.passesOn(); err != nil {
		return "", err
	}
	switch {
	case flt.conflictOnly:
		head := r.Import(f, s.Stmt, retryPkg) + ".RetryOnConflict(" + f.Text(s.Call.Args[0]) + ", "
		if r.finding.Evidence.Reconciled {
			head = f.Between(s.Call.Pos(), old.Pos()) + flt.predicate(f, old, "") + ", "
		}
		if r.module.hidesCancellation() {
			return flt.message(), r.lift(s, "", r.guardCall(s, head))
		}
		r.ReplaceRange(f, s.Call.Pos(), s.Call.Args[2].Pos(), head)
	case trivial:
		r.Replace(f, old, flt.predicate(f, old, ""))
	case lit == nil:
		r.Replace(f, old, flt.predicate(f, old, f.Text(old)))
	default:
		param := f.Func(lit.Body).Sig.Params().At(0).Name()
		if param == "" || param == "_" {
			param, _ = r.errorName(f, lit.Body.List[0], "err", "cause", false)
			r.Replace(f, lit.Type.Params, "("+param+" error)")
		}
		r.Prepend(f, lit.Body, ifThen(flt.stops(f, lit.Body, param, true), "return false"))
	}
	return flt.message(), nil
}

// acceptsAll reports whether a predicate only returns true, or that there is an error.
func acceptsAll(f *syntax.File, lit *ast.FuncLit) bool {
	ret, ok := lit.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return false
	}
	text := f.Text(ret.Results[0])
	return text == "true" || text == f.Func(ret).Sig.Params().At(0).Name()+" != nil"
}

// addRetryIf gives retry-go the option that filters errors.
func addRetryIf(r *rewriter) (string, error) {
	flt, err := r.newFilter()
	if err != nil {
		return "", err
	}
	s := flt.library
	if !flt.from(avastLibrary) || s.Call.Ellipsis.IsValid() || s.File != flt.File {
		return "", errShape
	}
	f, last := s.File, s.Call.Args[len(s.Call.Args)-1]
	// RetryIf replaces an earlier one, and the library's test for Unrecoverable.
	if text := string(f.Src); strings.Contains(f.Text(s.Call), "RetryIf") || strings.Contains(text, "Unrecoverable") || f.Callee(s.Call).Signature().Recv() != nil {
		return "", errShape
	}
	option := r.libraryName(flt.attempt) + ".RetryIf(" + flt.predicate(f, s.Stmt, "") + ")"
	if f.Line(last.End()) < f.Line(s.Call.Rparen) {
		r.Insert(f, s.Call.Rparen, option+",\n")
	} else {
		r.Insert(f, last.End(), ", "+option)
	}
	return flt.message(), flt.passesOn()
}

// markPermanent wraps the errors that end the retry as its library asks.
func markPermanent(r *rewriter) (string, error) {
	flt, err := r.newFilter()
	if err != nil {
		return "", err
	}
	var mark string
	switch {
	case flt.from(backoffLibrary):
		mark = r.libraryName(flt.attempt) + ".Permanent"
	case flt.from(avastLibrary) && !strings.Contains(flt.library.File.Text(flt.library.Call), "RetryIf"):
		mark = r.libraryName(flt.attempt) + ".Unrecoverable"
	default:
		return "", errShape
	}
	f, path := flt.File, flt.On(prove.Forbidden)
	ret := path.Return()
	if ret == nil || f.Func(ret).ErrorResult() == nil {
		return "", errShape
	}
	if flt.Err != nil && path.Error() != nil {
		prefix, result := results(f, ret)
		stop := "return " + prefix + mark + "(" + f.Text(result) + ")"
		r.Before(f, ret, ifThen(flt.stops(f, ret, flt.Err.Name(), prove.Failed(f, ret, flt.Err)), stop))
		return flt.message(), nil
	}
	return flt.message(), r.between(flt.Site, func(l lifted) string {
		result := l.err
		if e := path.Error(); e != nil && syntax.Contains(e, flt.Call) {
			result = f.Between(e.Pos(), flt.Call.Pos()) + l.err + f.Between(flt.Call.End(), e.End())
		}
		return ifThen(flt.stops(f, ret, l.err, false), r.failure(f, ret, mark+"("+result+")"))
	})
}

// stopRetrying leaves a loop or a poll on the errors that another round cannot cure.
func stopRetrying(r *rewriter) (string, error) {
	flt, err := r.newFilter()
	if err != nil {
		return "", err
	}
	f := flt.File
	if flt.loop == nil && !isCondition(f.Func(flt.Call)) {
		return "", errShape
	}
	if flt.Err == nil {
		return "", errors.New("the attempt does not keep the write's error")
	}
	path := flt.On(prove.Forbidden)
	if path.End == prove.Unclear && flt.loop == nil {
		return flt.message(), flt.stopUnclearPoll(path.Last)
	}
	if path.End != prove.Repeats && path.End != prove.Returns {
		return "", errShape
	}
	stop, err := flt.stop(path)
	if err != nil {
		return "", err
	}
	if ret := path.Return(); ret != nil && flt.On(prove.Success).Reaches(ret) || flt.On(prove.Success).End == prove.Repeats {
		return flt.message(), r.between(flt.Site, func(l lifted) string {
			return ifThen(flt.stops(f, flt.Stmt, l.err, false), strings.Replace(stop, flt.Err.Name(), l.err, 1))
		})
	}
	// The test goes ahead of the logging, waiting and reading that lead up to the next round.
	at := path.Last
	for _, step := range slices.Backward(path.Steps) {
		if !announces(f, step) && !prepares(f, step, flt.Err) || len(path.Tests) > 0 && step.Pos() < path.Tests[len(path.Tests)-1].Pos() {
			break
		}
		at = step
	}
	code := ifThen(flt.stops(f, flt.Stmt, flt.Err.Name(), true), stop)
	switch {
	case at != nil && f.Visible(flt.Err, at.Pos()):
		r.Before(f, at, code)
	case path.Branch() != nil && !prove.Terminates(f, path.Branch()):
		r.Append(f, path.Branch(), code)
	case at == nil && f.Visible(flt.Err, flt.body().Rbrace):
		r.Append(f, flt.body(), code)
	default:
		return flt.message(), r.between(flt.Site, func(l lifted) string {
			return ifThen(flt.stops(f, flt.Stmt, l.err, false), strings.Replace(stop, flt.Err.Name(), l.err, 1))
		})
	}
	return flt.message(), nil
}

// announces reports whether stmt only logs or waits.
func announces(f *syntax.File, stmt ast.Stmt) bool {
	_, waits := stmt.(*ast.SelectStmt)
	return waits || prove.Logs(f, stmt) || f.Called(prove.CallOf(stmt)) == "time.Sleep"
}

// prepares reports whether stmt has nothing to do with err, and only reads and
// sets variables.
func prepares(f *syntax.File, stmt ast.Stmt, err *types.Var) bool {
	return !f.Mentions(stmt, err) && prove.Repeatable(f, syntax.Stmts{stmt}, nil, f.Locals(stmt)...) == nil
}

// stop returns the statement that ends the retry with the attempt's error.
func (flt *filter) stop(path prove.Path) (string, error) {
	f := flt.File
	if flt.loop == nil {
		return "return false, " + flt.Err.Name(), nil
	}
	// Where the code after the loop fails on the error, it knows best how.
	holders := []*types.Var{flt.Err}
	for _, step := range path.Steps {
		if assign, ok := step.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && f.Mentions(assign.Rhs[0], flt.Err) {
			holders = append(holders, f.Var(assign.Lhs[0]))
		}
	}
	inSwitch := slices.ContainsFunc(path.Branches, func(n ast.Node) bool { return !is[*ast.BlockStmt](n) })
	for _, v := range holders {
		if v == nil || syntax.Declares(flt.loop, v) || inSwitch || f.Loop(flt.Call) != flt.loop {
			continue
		}
		if after := (prove.Assumption{File: f, Err: v, Class: prove.Forbidden}).After(flt.loop); after.Fails() && f.Mentions(after.Last, v) {
			return "break", nil
		}
	}
	if f.Func(flt.Call).ErrorResult() == nil {
		return "", errors.New("the function has no error result with which to stop")
	}
	return flt.failure(f, flt.Stmt, flt.Err.Name()), nil
}

func is[N ast.Node](n ast.Node) bool {
	_, ok := n.(N)
	return ok
}

// stopUnclearPoll guards each "not yet" under a test that sorts errors in its own way.
func (flt *filter) stopUnclearPoll(test ast.Stmt) error {
	f, guarded := flt.File, false
	for ret := range syntax.Own[*ast.ReturnStmt](test) {
		if f.Text(ret) == "return false, nil" && f.Visible(flt.Err, ret.Pos()) {
			flt.Before(f, ret, ifThen(flt.stops(f, ret, flt.Err.Name(), false), "return false, "+flt.Err.Name()))
			guarded = true
		}
	}
	if !guarded {
		return errShape
	}
	return nil
}
