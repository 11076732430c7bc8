package fix

import (
	"errors"
	"go/ast"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var (
	errReconciled  = errors.New("a reconciler runs this write, and should get its error")
	errOtherWrites = errors.New("another write would be repeated with this one")
)

// retryOnConflict moves the read, the change and the write into RetryOnConflict,
// in the innermost function that has all three.
func retryOnConflict(r *rewriter) (string, error) {
	chain := r.chain()
	if r.finding.Evidence.Retry.Valid() || slices.ContainsFunc(chain, func(s *prove.Site) bool { return s != nil && isClientGoRetry(s.File, s.Call) }) {
		return "", errShape
	}
	if r.finding.Evidence.Reconciled {
		return "", errReconciled
	}
	const message = "retry the read, the change and the write on Conflict"
	for i, s := range chain {
		if s == nil {
			break
		}
		rd := readBefore(s.File, s.Stmt, s.Call)
		if rd == nil {
			continue
		}
		if request := prove.AsRequest(s.File, s.Call); request != nil && afterEarlierWrite(s, request) != nil && afterEarlierWrite(s, request).Pos() > rd.Call.Pos() {
			break
		}
		if err := r.repeatHelpers(chain[:i]); err != nil {
			return "", err
		}
		if result := s.Result(); result != nil && s.File.Mentions(rd.Call, s.File.Root(result)) {
			return "", errors.New("the read is named by an object that a failed write empties")
		}
		return message, r.enclose(s, rd.Stmt, rd.fresh(), rd.cached(), nil)
	}
	if chain[0] == nil {
		return "", errShape
	}
	return message, r.retryWithRefresh(chain[0])
}

// repeatHelpers checks the functions between the retry and the write, and makes
// them pass a Conflict on.
func (r *rewriter) repeatHelpers(helpers []*prove.Site) error {
	for _, s := range helpers {
		if s == nil {
			return errShape
		}
		if err := prove.RepeatableHelper(s); err != nil {
			return err
		}
		if writesBesides(s, s.File.Func(s.Call).Body) {
			return errOtherWrites
		}
	}
	return r.passOn(helpers, prove.Conflict)
}

// writesBesides reports whether code has a write other than the site's that can
// meet a Conflict.
func writesBesides(s *prove.Site, code ast.Node) bool {
	for call := range syntax.All[*ast.CallExpr](code) {
		if !syntax.Contains(call, s.Call) && prove.Finds(s.File, call, func(q *prove.Request) bool { return q.Writes() && q.Verb != "Create" }) {
			return true
		}
	}
	return false
}

// guarded writes a retry for the releases of client-go that take a context's
// error for success. The retry's result is otherwise always that of its last
// attempt, so that is what counts.
func (r *rewriter) guarded(f *syntax.File, at ast.Node, closure string, call func(closure string) string, l lifted) string {
	attempt, definition, declaration := closure, "", ""
	if strings.Contains(closure, "(") {
		attempt = r.Fresh(f, at, "attempt", "tryOnce")
		definition = attempt + " := " + closure
	}
	if l.newErr {
		declaration = "var " + l.err + " error"
	}
	return lines(definition,
		"// Use the attempt's own error: the retry may return nil for a cancelled context.",
		declaration,
		"_ = "+call("func() error {\n"+l.err+" = "+attempt+"()\nreturn "+l.err+"\n}"))
}
