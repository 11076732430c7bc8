package fix

import (
	"errors"
	"go/ast"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// correctPredicate replaces a test that cannot match the error by one that does.
func correctPredicate(r *rewriter) (string, error) {
	test := r.site(r.finding.Evidence.Test)
	if test == nil {
		return "", errShape
	}
	f, err := test.File, errorIn(test.File, test.Call)
	source := origin(f, test.Call, err)
	if source == nil {
		return "", errors.New("the tested error may come from more than one call")
	}
	if strings.HasPrefix(f.Called(test.Call), "strings.") {
		return r.replaceTextMatch(test, source)
	}
	if request := prove.AsRequest(f, source.Call); request != nil && request.Reads() {
		if branch, ok := f.Parent(test.Call).(*ast.IfStmt); !ok || prove.Failed(f, branch, err) {
			return "", errors.New("it is not clear whether the test is meant for a missing or an existing object")
		}
		r.Replace(f, test.Call, err.Name()+" == nil")
		return "take a successful Get as the sign that the object exists", nil
	}
	wrong, right := prove.Conflict, prove.AlreadyExists
	if !strings.HasPrefix(r.verb(), "Create") {
		wrong, right = right, wrong
	}
	matches := source.Assume(wrong).Holds(test.Call) == prove.True
	if path := source.On(wrong); right == prove.Conflict && matches && swallows(path) {
		return "remove a test that cannot match", r.settle(f, test.Call, false)
	}
	if !matches && !strings.Contains(f.Text(test.Call.Fun), strings.TrimPrefix(string(right), "Is")) {
		return "", errShape
	}
	if err := r.passOnUpTo(source, right); err != nil {
		return "", err
	}
	text := r.is(f, test.Call, right, f.Text(test.Call.Args[0]))
	// The user's own predicate may match the errors of other calls in the helper.
	if !matches && hasOtherErrors(source) {
		text = f.Text(test.Call) + " || " + text
		if _, bare := f.Parent(test.Call).(*ast.IfStmt); !bare {
			text = "(" + text + ")"
		}
	}
	r.Replace(f, test.Call, text)
	return "test for " + strings.TrimPrefix(string(right), "Is"), nil
}

// swallows reports whether a path does nothing about its error but go on.
func swallows(path prove.Path) bool {
	f := path.File
	acts := slices.ContainsFunc(path.Steps, func(step ast.Stmt) bool {
		return path.Branch() != nil && syntax.Contains(path.Branch(), step) && !prove.Logs(f, step)
	})
	if ret := path.Return(); ret != nil && isCondition(f.Func(ret)) && len(ret.Results) == 2 && f.Text(ret.Results[0]) == "false" {
		return false
	}
	_, retries := path.Loop.(*ast.ForStmt)
	return !acts && !retries && !path.Fails() && (path.End != prove.Overwritten || path.Branch() == nil)
}

// passOnUpTo is passOn for the helpers between the write and a call.
func (r *rewriter) passOnUpTo(outer *prove.Site, class prove.Class) error {
	chain := r.chain()
	return r.passOn(chain[:max(slices.IndexFunc(chain, func(s *prove.Site) bool { return s != nil && s.Call == outer.Call }), 0)], class)
}

// hasOtherErrors reports whether the called function can fail in more than one call.
func hasOtherErrors(s *prove.Site) bool {
	if prove.AsRequest(s.File, s.Call) != nil {
		return false
	}
	home, decl := s.File.Source(s.File.Callee(s.Call))
	if decl == nil {
		return true
	}
	failing := 0
	for call := range syntax.All[*ast.CallExpr](decl.Body) {
		if prove.SiteOf(home, call).Fails() && len(prove.Wrapped(home, call)) == 0 {
			failing++
		}
	}
	return failing > 1
}

func (r *rewriter) replaceTextMatch(test, source *prove.Site) (string, error) {
	for _, class := range []prove.Class{prove.Conflict, prove.AlreadyExists} {
		if source.Assume(class).Holds(test.Call) != prove.True || source.Assume(prove.Forbidden).Holds(test.Call) != prove.False {
			continue
		}
		if hasOtherErrors(source) {
			return "", errors.New("the text may also match errors that do not come from the API")
		}
		r.Replace(test.File, test.Call, r.is(test.File, test.Call, class, source.Err.Name()))
		return "test the error's reason, not its text", r.passOnUpTo(source, class)
	}
	return "", errShape
}
