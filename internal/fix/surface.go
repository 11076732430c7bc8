package fix

import (
	"errors"
	"go/ast"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// loser returns the innermost call whose Conflict its function loses, or nil.
// It looks no further out than the finding.
func (r *rewriter) loser() *prove.Site {
	f, at := r.program.At(r.finding.Span)
	for _, s := range r.chain() {
		if s == nil {
			continue
		}
		if s.Fails() && loses(s) {
			return s
		}
		if s.File == f && s.Call == at {
			break
		}
	}
	return nil
}

func loses(s *prove.Site) bool {
	f, path := s.File, s.On(prove.Conflict)
	if path.End == prove.Unclear || path.Fails() {
		return false
	}
	// An error that is stored may well be dealt with later.
	for _, step := range path.Steps {
		for assign := range syntax.Own[*ast.AssignStmt](step) {
			call, _ := assign.Rhs[0].(*ast.CallExpr)
			if slices.ContainsFunc(assign.Rhs, path.Kept) || f.Called(call) == "append" && slices.ContainsFunc(call.Args, path.Kept) {
				return false
			}
		}
	}
	fn := f.Func(s.Call)
	return s.Err == nil || !f.Deferred(fn) || f.Func(fn.Node).ErrorResult() != s.Err || path.End == prove.Overwritten || testFor(path) != nil
}

// pollAgain makes a poll condition go round again after a Conflict.
func pollAgain(r *rewriter) (string, error) {
	chain := r.chain()
	i := slices.IndexFunc(chain, func(s *prove.Site) bool { return s != nil && isCondition(s.File.Func(s.Call)) })
	if i < 0 || !r.polls(chain[i+1:]) {
		return "", errShape
	}
	s := chain[i]
	f, path := s.File, s.On(prove.Conflict)
	rd := readBefore(f, s.Stmt, s.Call)
	if rd == nil && !prove.Finds(f, s.Call, (*prove.Request).Reads) {
		return "", errors.New("the condition does not read the object again")
	}
	if err := r.repeatHelpers(chain[:i]); err != nil {
		return "", err
	}
	if body := f.Func(s.Call).Body; rd != nil {
		if err := prove.Repeatable(f, body.List, s.Call, rd.fresh()); err != nil {
			return "", err
		}
	}
	const message, again = "poll again after a Conflict", "return false, nil"
	singled := testFor(path) != nil
	switch branch := path.Branch(); {
	case path.Return() == nil:
		return "", errShape
	case singled && !s.On(prove.Success).Reaches(path.Last) && !s.On(prove.Forbidden).Reaches(path.Last):
		r.Replace(f, path.Last, again)
	case singled && branch != nil && !syntax.Contains(branch, path.Last):
		r.Append(f, branch, again)
	case branch != nil && prove.Failed(f, path.Last, s.Err) && syntax.Contains(branch, path.Last):
		r.Prepend(f, branch, ifThen(r.is(f, s.Stmt, prove.Conflict, s.Err.Name()), again))
	default:
		return message, r.between(s, func(l lifted) string { return ifThen(r.is(f, s.Stmt, prove.Conflict, l.err), again) })
	}
	return message, nil
}

// isCondition reports whether fn returns (bool, error).
func isCondition(fn syntax.Func) bool {
	return fn.ErrorResult() != nil && fn.Sig.Results().Len() == 2 && fn.Sig.Results().At(0).Type().String() == "bool"
}

// polls reports whether the next of the calls leads to package wait.
func (r *rewriter) polls(outer []*prove.Site) bool {
	if len(outer) == 0 {
		outer = []*prove.Site{r.site(r.finding.Evidence.Retry)}
	}
	return outer[0] != nil && syntax.PathOf(outer[0].File.Callee(outer[0].Call)) == prove.Wait
}

// requeueKey makes a worker put the key back after a Conflict, as it does after other errors.
func requeueKey(r *rewriter) (string, error) {
	s := r.loser()
	if s == nil || s.Err == nil {
		return "", errShape
	}
	f, conflict, other := s.File, s.On(prove.Conflict), s.On(prove.Forbidden)
	calls := func(methods ...string) func(ast.Stmt) bool {
		return func(stmt ast.Stmt) bool {
			queue, _ := prove.Requeue(f, stmt, methods...)
			return queue != nil
		}
	}
	test, requeue := testFor(conflict), slices.IndexFunc(other.Steps, calls("AddRateLimited", "AddAfter", "Add"))
	if test == nil || requeue < 0 {
		return "", errShape
	}
	const message = "requeue the key after a Conflict"
	forget := slices.IndexFunc(conflict.Steps, calls("Forget"))
	if forget >= 0 && !s.On(prove.Success).Reaches(conflict.Steps[forget]) && !s.On(prove.NotFound).Reaches(conflict.Steps[forget]) {
		r.Replace(f, conflict.Steps[forget], f.Text(other.Steps[requeue]))
		return message, nil
	}
	return message, r.settle(f, test, false)
}

// stopSwallowing removes the test that keeps a Conflict from failing as other errors do.
func stopSwallowing(r *rewriter) (string, error) {
	s := r.loser()
	if s == nil || s.Err == nil {
		return "", errShape
	}
	conflict, other := s.On(prove.Conflict), s.On(prove.Forbidden)
	test := testFor(conflict)
	// A Conflict that would end the program is better retried.
	if test == nil || !other.Fails() || other.End == prove.Dies {
		return "", errShape
	}
	for _, branch := range conflict.Branches {
		ownSteps := slices.ContainsFunc(conflict.Steps, func(step ast.Stmt) bool { return syntax.Contains(branch, step) })
		if ownSteps && !slices.Contains(other.Branches, branch) && !slices.Contains(s.On(prove.NotFound).Branches, branch) {
			return "", errShape
		}
	}
	return "return the Conflict like any other error", r.settle(s.File, test, false)
}

// returnError hands a lost error to the caller.
func returnError(r *rewriter) (string, error) {
	s := r.loser()
	if s == nil {
		return "", errShape
	}
	return "return the write's error", r.surface(s)
}

// returnRetryResult hands the unused result of a retry library to the caller.
func returnRetryResult(r *rewriter) (string, error) {
	s := r.site(r.finding.Evidence.Retry)
	if s == nil || !s.Fails() {
		return "", errShape
	}
	return "return the retry's error", r.surface(s)
}

func (r *rewriter) surface(s *prove.Site) error {
	f, conflict := s.File, s.On(prove.Conflict)
	if s.Err == nil && !s.Discards() {
		return errShape
	}
	d, err := r.newDelivery(s, conflict)
	if err != nil {
		return err
	}
	if s.Err == nil {
		return d.discarded()
	}
	other, test, branch := s.On(prove.Forbidden), testFor(conflict), conflict.Branch()
	inBranch := branch != nil && !slices.Contains(s.On(prove.Success).Branches, branch)
	switch {
	case test != nil && r.finding.Rule == finding.DroppedWriteError && !other.Fails() && other.Branch() != branch:
		return d.otherwise(conflict, other)
	case conflict.Return() != nil && !s.On(prove.Success).Reaches(conflict.Last) && (test == nil || !s.On(prove.NotFound).Reaches(conflict.Last)):
		return d.instead(conflict.Return())
	case inBranch && (test == nil || !slices.Contains(s.On(prove.NotFound).Branches, branch)):
		d.atEnd(branch)
	case test != nil && branch == nil && other.Branch() != nil && s.Check() != nil && other.Branch() == s.Check().Body:
		return d.besideOthers(test)
	case test != nil:
		return d.before(conflict.Tests[0], f.Renamed(test, s.Err, d.err))
	case s.Assign == s.Stmt:
		r.After(f, s.Stmt, d.when(d.err+" != nil"))
	default:
		return errShape
	}
	return nil
}
