package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var (
	apiErrorsPkg = syntax.Import{Path: prove.APIErrors, Names: []string{"apierrors", "k8serrors"}}
	metaV1Pkg    = syntax.Import{Path: prove.MetaV1, Names: []string{"metav1"}}
	retryPkg     = syntax.Import{Path: prove.Retry, Names: []string{"retry", "clientretry"}}
	waitPkg      = syntax.Import{Path: prove.Wait, Names: []string{"wait", "utilwait"}}
	clientPkg    = syntax.Import{Path: prove.RuntimeClient, Names: []string{"client", "ctrlclient"}}
	equalityPkg  = syntax.Import{Path: "k8s.io/apimachinery/pkg/api/equality", Names: []string{"equality", "apiequality"}}
	labelsPkg    = syntax.Import{Path: "k8s.io/apimachinery/pkg/labels", Names: []string{"labels", "k8slabels"}}
	errorsPkg    = syntax.Import{Path: "errors", Names: []string{"errors", "stderrors"}}
	fmtPkg       = syntax.Import{Path: "fmt", Names: []string{"fmt"}}
)

// rewriter is one try at a fix of one finding.
type rewriter struct {
	*syntax.Editor
	finding *finding.Finding
	program *syntax.Program
	module  Module
	notes   []string // added to the message
}

// site returns the call at span, or nil.
func (r *rewriter) site(span finding.Span) *prove.Site {
	f, n := r.program.At(span)
	switch stmt := n.(type) {
	case *ast.GoStmt:
		n = stmt.Call
	case *ast.DeferStmt:
		n = stmt.Call
	}
	return prove.SiteOf(f, n)
}

// chain returns the calls from the write outwards. Those that cannot be had,
// and the loops among them, are nil.
func (r *rewriter) chain() []*prove.Site {
	spans := r.finding.Evidence.Calls
	if len(spans) == 0 {
		spans = []finding.Span{r.finding.Write.Span}
	}
	var sites []*prove.Site
	for _, span := range spans {
		sites = append(sites, r.site(span))
	}
	return sites
}

// write returns the client call of the finding, or nil.
func (r *rewriter) write() *prove.Request {
	if s := r.site(r.finding.Write.Span); s != nil {
		return prove.AsRequest(s.File, s.Call)
	}
	return nil
}

// verb returns the method of the write, also where its source cannot be had.
func (r *rewriter) verb() string {
	if write := r.write(); write != nil {
		return write.Verb
	}
	name := r.finding.Write.Name
	return name[strings.LastIndexByte(name, '.')+1:]
}

// is returns the call of the API's predicate for class.
func (r *rewriter) is(f *syntax.File, at ast.Node, class prove.Class, err string) string {
	return fmt.Sprintf("%s.%s(%s)", r.Import(f, at, apiErrorsPkg), class, err)
}

// failure returns the statement with which the function around at returns err.
func (r *rewriter) failure(f *syntax.File, at ast.Node, err string) string {
	fn := f.Func(at)
	var results []string
	for _, field := range fn.Type.Results.List {
		t := f.Info.TypeOf(field.Type)
		zero := f.Text(field.Type) + "{}"
		if _, composite := t.Underlying().(*types.Struct); !composite || !f.Portable(field.Type, at.Pos()) {
			zero = r.Zero(f, at, t)
		}
		results = append(results, slices.Repeat([]string{zero}, max(len(field.Names), 1))...)
	}
	// Callers may rely on getting their argument back, where other failures give it.
	for ret := range syntax.Own[*ast.ReturnStmt](fn.Body) {
		if len(ret.Results) != len(results) || !prove.NonNil(f, ret.Results[len(results)-1]) {
			continue
		}
		for i, result := range ret.Results {
			if v := f.Var(result); f.Visible(v, at.Pos()) && v.Kind() == types.ParamVar {
				results[i] = v.Name()
			}
		}
	}
	results[len(results)-1] = err
	return "return " + strings.Join(results, ", ")
}

func ifThen(cond, body string) string { return "if " + cond + " {\n" + body + "\n}" }

// lines joins those of parts that are not empty.
func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")
}

// errorName names an error that is assigned just before stmt, and says whether
// it must be declared. With beside set, the same := declares another variable.
func (r *rewriter) errorName(f *syntax.File, stmt ast.Stmt, name, otherwise string, beside bool) (string, bool) {
	r.Declares = true
	if f.CanDeclare(stmt, name) {
		return name, true
	}
	if v, ok := f.Lookup(name, stmt.Pos()).(*types.Var); ok && syntax.IsError(v.Type()) && (!beside || v.Parent() == f.Scope(stmt)) {
		_, returns := stmt.(*ast.ReturnStmt)
		if !f.Mentions(stmt, v) && (!f.ReadAfter(stmt, v) || returns && f.Func(stmt).ErrorResult() == v) {
			return name, false
		}
	}
	return r.Fresh(f, stmt, otherwise), true
}

// errorHint returns a name such as updateErr for the error of a call.
func errorHint(f *syntax.File, call *ast.CallExpr) string {
	if fn := f.Callee(call); fn != nil {
		for _, verb := range []string{"Create", "Update", "Patch", "Get", "Retry"} {
			if strings.HasPrefix(fn.Name(), verb) {
				return strings.ToLower(verb) + "Err"
			}
		}
	}
	return "writeErr"
}

// resultHint returns a name for the object of a call.
func resultHint(f *syntax.File, call *ast.CallExpr) string {
	if errorHint(f, call) == "createErr" {
		return "created"
	}
	return "updated"
}

// lifted is a call that has become a statement of its own.
type lifted struct {
	call   string
	result string // empty if the call has only an error
	err    string
	newErr bool   // err is not declared yet
	define bool   // the assignment declares a variable
	before string // a declaration that the assignment needs
}

func (l lifted) assignment() string {
	targets, op := l.err, " = "
	if l.result != "" {
		targets = l.result + ", " + l.err
	}
	if l.define {
		op = " := "
	}
	return lines(l.before, targets+op+l.call)
}

// lift takes a call out of its if or return statement, so that code can run
// between the call and the use of its error. emit writes the assignment and
// that code. A result name that is not empty is a new variable for the object.
func (r *rewriter) lift(s *prove.Site, result string, emit func(lifted) string) error {
	f, results := s.File, s.Results()
	if !s.Fails() || len(results) > 2 || s.Assign != nil && s.Err == nil {
		return errShape
	}
	l := lifted{call: r.Take(f, s.Call.Pos(), s.Call.End()), result: result}
	if s.Assign == nil {
		return r.liftReturned(s, l, emit)
	}
	l.err, l.define = s.Err.Name(), s.Assign.Tok == token.DEFINE
	l.newErr = syntax.Declares(s.Assign, s.Err)
	if s.Result() != nil && result == "" {
		l.result = f.Text(s.Result())
	}
	if result != "" && !l.define {
		if l.define = s.Err.Parent() == f.Scope(s.Stmt); !l.define {
			l.before = "var " + result + " " + r.Type(f, s.Stmt, results[0])
		}
	}
	if s.Assign == s.Stmt {
		r.ReplaceRange(f, s.Stmt.Pos(), f.Finish(s.Stmt), withComment(emit(l), l.assignment(), f.Between(s.Stmt.End(), f.Finish(s.Stmt))))
		return nil
	}
	check, ok := s.Stmt.(*ast.IfStmt)
	if !ok {
		return errShape
	}
	if l.newErr {
		rest := syntax.Range{From: check.Cond.Pos(), To: check.End()}
		if v := f.Var(s.Assign.Lhs[0]); result == "" && v != nil && v != s.Err && !f.CanDeclare(check, v.Name()) {
			l.result = r.Fresh(f, check, "result")
			r.Rename(f, check, v, l.result, rest)
		}
		beside := l.result != "" && l.result != "_"
		l.err, l.newErr = r.errorName(f, check, l.err, errorHint(f, s.Call), beside)
		l.define = l.newErr || beside
		r.Rename(f, check, s.Err, l.err, rest)
	}
	r.ReplaceRange(f, check.Pos(), check.Cond.Pos(), emit(l)+"\nif ")
	return nil
}

// withComment keeps a trailing comment on the line of the assignment.
func withComment(text, assignment, comment string) string {
	if rest, ok := strings.CutPrefix(text, assignment); ok {
		return assignment + comment + rest
	}
	return text + comment
}

func (r *rewriter) liftReturned(s *prove.Site, l lifted, emit func(lifted) string) error {
	f := s.File
	if _, ok := s.Stmt.(*ast.ReturnStmt); !ok || !runsFirst(s) {
		return errShape
	}
	if len(s.Results()) == 2 && l.result == "" {
		l.result = r.Fresh(f, s.Stmt, resultHint(f, s.Call), "result")
	}
	l.err, l.newErr = r.errorName(f, s.Stmt, "err", errorHint(f, s.Call), l.result != "")
	l.define = l.newErr || l.result != ""
	r.Insert(f, s.Stmt.Pos(), emit(l)+"\n")
	r.Replace(f, s.Call, strings.TrimPrefix(l.result+", "+l.err, ", "))
	return nil
}

// runsFirst reports whether the call can run ahead of the rest of its statement.
func runsFirst(s *prove.Site) bool {
	for n := range syntax.Own[ast.Expr](s.Stmt) {
		if _, call := n.(*ast.CallExpr); call && n.End() <= s.Call.Pos() {
			return false
		}
		if _, conditional := n.(*ast.BinaryExpr); conditional && syntax.Contains(n, s.Call) {
			return false
		}
	}
	return true
}

// between adds code between a call and the use of its error.
func (r *rewriter) between(s *prove.Site, code func(lifted) string) error {
	return r.lift(s, "", func(l lifted) string { return lines(l.assignment(), code(l)) })
}

// errorIn returns the one local error variable that n names, or nil.
func errorIn(f *syntax.File, n ast.Node) *types.Var {
	errs := slices.DeleteFunc(f.Locals(n), func(v *types.Var) bool { return !syntax.IsError(v.Type()) })
	if len(errs) != 1 {
		return nil
	}
	return errs[0]
}

// origin returns the call that last assigned v before n, or nil if that cannot
// be told.
func origin(f *syntax.File, n ast.Node, v *types.Var) *prove.Site {
	var last *prove.Site
	for _, id := range f.Refs(f.Func(n).Body, v) {
		assign, ok := f.Parent(id).(*ast.AssignStmt)
		if !ok || !f.IsAssigned(id) || assign.End() > n.Pos() || f.Func(id).Node != f.Func(n).Node {
			continue
		}
		// An assignment in a branch that is left, or in another arm, does not get here.
		if block := f.Parent(f.Stmt(assign)); !syntax.Contains(block, n) && (prove.Terminates(f, block) || syntax.Contains(f.Outer(f.Stmt(assign)), n)) {
			continue
		}
		last = prove.SiteOf(f, ast.Unparen(assign.Rhs[0]))
	}
	return last
}
