package prove

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// maxDepth bounds how far helpers are followed.
const maxDepth = 6

var loggers = []string{
	"log", "k8s.io/klog", "github.com/golang/glog", "github.com/go-logr/logr", "github.com/sirupsen/logrus",
	"go.uber.org/zap", "github.com/rs/zerolog", runtimeRoot + "/pkg/log", "k8s.io/apimachinery/pkg/util/runtime",
}

// harmless packages change nothing but what they are handed.
var harmless = []string{
	"bytes", "cmp", "context", "encoding", "errors", "maps", "math", "net/netip", "net/url", "path", "reflect", "regexp",
	"slices", "sort", "strconv", "strings", "time", "unicode", "crypto/sha256", "hash",
	"k8s.io/api", "k8s.io/apimachinery", "k8s.io/utils/ptr", "k8s.io/utils/pointer", "k8s.io/utils/strings", "k8s.io/utils/clock",
	"k8s.io/apiextensions-apiserver/pkg/apis", "sigs.k8s.io/yaml", "golang.org/x/exp/slices", "golang.org/x/exp/maps",
	"github.com/pkg/errors", "github.com/cockroachdb/errors", "github.com/google/go-cmp", "github.com/evanphx/json-patch",
	RuntimeClient, runtimeUtil, Retry,
}

var harmlessFuncs = []string{
	"fmt.Errorf", "fmt.Sprint", "fmt.Sprintf", "fmt.Sprintln", "os.Getenv", "os.LookupEnv", ".Error",
	"net/http.Context", "net/http.FormValue", "net/http.PathValue",
	runtimeRoot + ".SetControllerReference", runtimeRoot + ".LoggerFrom",
}

// editing are the prefixes of library functions that change an argument or their receiver.
var editing = []string{
	"Add", "Append", "Copy", "Decode", "DeepCopyInto", "Delete", "Insert", "Next", "Pop", "Read", "Remove", "Reset", "Reverse",
	"Set", "Step", "Unmarshal", "Write",
}

func within(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// Fatal reports whether stmt is a call that does not return.
func Fatal(f *syntax.File, stmt ast.Stmt) bool {
	call := CallOf(stmt)
	if name := f.Called(call); name == "panic" || name == "os.Exit" {
		return true
	}
	fn := f.Callee(call)
	return fn != nil && within(syntax.PathOf(fn), loggers) && hasPrefix(fn.Name(), "Fatal", "Panic", "Exit")
}

// Logs reports whether stmt only writes to a log or the terminal.
func Logs(f *syntax.File, stmt ast.Stmt) bool { return logs(f, CallOf(stmt)) && !Fatal(f, stmt) }

func logs(f *syntax.File, call *ast.CallExpr) bool {
	name := f.Called(call)
	if strings.HasPrefix(name, "fmt.Fprint") {
		return f.Root(call.Args[0]) != nil && syntax.PathOf(f.Root(call.Args[0])) == "os"
	}
	return strings.HasPrefix(name, "fmt.Print") || f.Callee(call) != nil && within(syntax.PathOf(f.Callee(call)), loggers)
}

// Repeatable returns nil if the statements can run again, up to the call
// write, without doing anything twice and without a trace of the earlier run.
// What they declare, and the variables in fresh, are made anew by each run.
// Without a write, all of the statements count.
func Repeatable(f *syntax.File, stmts syntax.Stmts, write *ast.CallExpr, fresh ...*types.Var) error {
	r := &repeat{file: f, code: stmts.Block(), write: write, fresh: fresh, active: map[ast.Node]bool{}}
	return r.check(r.code)
}

// RepeatableHelper is Repeatable for the whole function around a write, which
// is handed a freshly read object each time.
func RepeatableHelper(s *Site) error {
	fn := s.File.Func(s.Call)
	r := &repeat{file: s.File, code: fn.Body, write: s.Call, helper: true, active: map[ast.Node]bool{}}
	for param := range fn.Sig.Params().Variables() {
		if IsObject(param.Type()) {
			r.fresh = append(r.fresh, param)
		}
	}
	return r.check(fn.Body)
}

type repeat struct {
	file  *syntax.File
	code  *ast.BlockStmt
	write *ast.CallExpr
	fresh []*types.Var
	// helper is set within a called function, whose returns go back into the run.
	helper bool
	active map[ast.Node]bool
}

func (r *repeat) check(root ast.Node) (err error) {
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || err != nil || r.write != nil && n.Pos() >= r.write.End() || r.leaves(n) {
			return false
		}
		err = r.node(n)
		return true
	})
	return err
}

// leaves reports whether n is a branch that ends the work before the write, and
// so runs once at most.
func (r *repeat) leaves(n ast.Node) bool {
	if r.helper || r.write == nil || n == r.code || syntax.Contains(n, r.write) || len(syntax.Body(n)) == 0 || !Terminates(r.file, n) {
		return false
	}
	if r.file.Func(n).Node != r.file.Func(r.code.List[0]).Node {
		return false
	}
	for jump := range syntax.Own[*ast.BranchStmt](n) {
		if target := r.file.Target(jump); target == nil || syntax.Contains(r.code, target) {
			return false
		}
	}
	for range syntax.Own[*ast.DeferStmt](n) {
		return false
	}
	// The Conflict of another write would start the next run.
	return !Finds(r.file, n, func(q *Request) bool { return q.Writes() && q.Verb != "Create" })
}

func (r *repeat) refuse(n ast.Node) error {
	text, _, cut := strings.Cut(r.file.Text(n), "\n")
	if call, ok := n.(*ast.CallExpr); ok {
		text, _, cut = strings.Cut(r.file.Text(call.Fun), "\n")
	}
	if cut {
		text += " ..."
	}
	return fmt.Errorf("%s is not known to be safe to repeat", strings.TrimSpace(text))
}

func (r *repeat) node(n ast.Node) error {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SendStmt, *ast.LabeledStmt:
		return r.refuse(n)
	case *ast.DeferStmt:
		if !r.helper {
			return r.refuse(n)
		}
	case *ast.UnaryExpr:
		if n.Op == token.ARROW && !strings.HasPrefix(r.file.Called(n.X), "time.") && r.file.Called(n.X) != "context.Done" {
			return r.refuse(n)
		}
	case *ast.RangeStmt:
		if _, channel := r.file.Info.TypeOf(n.X).Underlying().(*types.Chan); channel {
			return r.refuse(n)
		}
	case *ast.IncDecStmt:
		if !r.owned(n.X, true) {
			return r.refuse(n)
		}
	case *ast.AssignStmt:
		for _, target := range n.Lhs {
			if !syntax.IsBlank(target) && !r.owned(target, true) && !r.overwrites(n, target) {
				return r.refuse(n)
			}
		}
	case *ast.CallExpr:
		if n != r.write && !r.harmless(n) {
			return r.refuse(n)
		}
	}
	return nil
}

// owned reports whether each run makes e anew. A variable that the run declares
// is its own, but what it points to may not be.
func (r *repeat) owned(e ast.Expr, assigned bool) bool {
	f := r.file
	v := f.Root(e)
	if v == nil {
		if Shared(f, asCall(innermost(e))) {
			return false
		}
		if recv, name := f.Method(innermost(e)); strings.HasPrefix(name, "Get") && ReadInto(f, asCall(innermost(e))) == nil && AsRequest(f, innermost(e)) == nil {
			return r.owned(recv, false)
		}
		return true
	}
	if slices.Contains(r.fresh, v) || syntax.IsError(v.Type()) && !syntax.IsGlobal(v) {
		return true
	}
	if !syntax.Declares(r.code, v) {
		parameter := r.helper && !syntax.IsGlobal(v) && syntax.Declares(f.Func(r.code).Node, v)
		return parameter && (assigned && f.Var(e) != nil || v.Kind() == types.ResultVar || !shares(v.Type()))
	}
	if value := f.Value(v); value != nil && (!assigned || f.Var(e) == nil) && shares(v.Type()) && !r.active[value] {
		r.active[value] = true
		defer delete(r.active, value)
		return r.owned(value, false)
	}
	return true
}

func innermost(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return innermost(e.X)
	case *ast.SelectorExpr:
		return innermost(e.X)
	default:
		return e
	}
}

func asCall(e ast.Expr) *ast.CallExpr {
	call, _ := e.(*ast.CallExpr)
	return call
}

// shares reports whether a copy of a value of type t can change the original.
func shares(t types.Type) bool {
	if t == nil || syntax.TypeName(t) == "time.Time" || syntax.TypeName(t) == MetaV1+".Time" {
		return false
	}
	_, basic := t.Underlying().(*types.Basic)
	return !basic
}

// overwrites reports whether every run assigns target before anything reads it.
func (r *repeat) overwrites(assign *ast.AssignStmt, target ast.Expr) bool {
	f := r.file
	if r.helper || assign.Tok != token.ASSIGN && assign.Tok != token.DEFINE || !slices.Contains(r.code.List, f.Stmt(assign)) {
		return false
	}
	for e := range syntax.All[ast.Expr](r.code) {
		if e != target && e.Pos() < assign.End() && f.Root(e) == f.Root(target) && f.Text(e) == f.Text(target) {
			return false
		}
	}
	return true
}

func (r *repeat) harmless(call *ast.CallExpr) bool {
	f := r.file
	name, fn := f.Called(call), f.Callee(call)
	recv, method := f.Method(call)
	if request := AsRequest(f, call); request != nil {
		return request.Reads()
	}
	switch {
	case f.Info.Types[call.Fun].IsType(), logs(f, call), IsLister(f, call), isAccessor(f, call), slices.Contains(harmlessFuncs, name):
		return true
	case name == "delete", name == "copy", name == "clear":
		return r.owned(call.Args[0], false)
	case f.Info.Types[call.Fun].IsBuiltin():
		return name != "close" && name != "recover"
	case syntax.TypeName(f.Info.TypeOf(call.Fun)) == "context.CancelFunc":
		return r.owned(call.Fun, false)
	case fn == nil:
		return r.harmlessValue(call)
	case method == "DeepCopy", method == "DeepCopyObject", method == "String" && len(call.Args) == 0:
		return true
	case len(call.Args) == 0 && r.namesRead(call):
		return true
	case within(syntax.PathOf(fn), harmless):
		return r.harmlessLibrary(call, fn, recv)
	}
	home, decl := f.Source(fn)
	return decl != nil && r.harmlessBody(home, decl.Body, call)
}

// namesRead reports whether call gives a part of the name that a Get asks for.
func (r *repeat) namesRead(call *ast.CallExpr) bool {
	f := r.file
	outer, _ := syntax.Enclosing[*ast.CallExpr](f, f.Parent(call))
	request := AsRequest(f, outer)
	return request != nil && request.Verb == "Get" && f.Info.TypeOf(call).String() == "string" && strings.Contains(f.Callee(call).Name(), "Name")
}

func (r *repeat) harmlessLibrary(call *ast.CallExpr, fn *types.Func, recv ast.Expr) bool {
	f := r.file
	for _, arg := range call.Args {
		_, function := f.Info.TypeOf(arg).Underlying().(*types.Signature)
		if _, literal := arg.(*ast.FuncLit); function && !literal && !r.harmlessFunc(arg) {
			return false
		}
	}
	if !hasPrefix(fn.Name(), editing...) || syntax.PathOf(fn) == "time" {
		return true
	}
	target := recv
	switch {
	case hasPrefix(fn.Name(), "SetControllerReference", "SetOwnerReference", "Unmarshal") && len(call.Args) > 1:
		target = call.Args[1]
	case fn.Name() == "DeepCopyInto", recv == nil && len(call.Args) > 0:
		target = call.Args[0]
	}
	return target == nil || !shares(f.Info.TypeOf(target)) || r.owned(target, false)
}

// harmlessFunc judges a function that is handed to a library as a value.
func (r *repeat) harmlessFunc(e ast.Expr) bool {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	id, _ := e.(*ast.Ident)
	fn, ok := r.file.Info.Uses[id].(*types.Func)
	if !ok {
		return false
	}
	home, decl := r.file.Source(fn)
	return within(syntax.PathOf(fn), harmless) || decl != nil && r.harmlessBody(home, decl.Body, nil)
}

// harmlessValue judges the call of a local closure, or of a parameter whose
// every argument is in sight.
func (r *repeat) harmlessValue(call *ast.CallExpr) bool {
	f := r.file
	if lit, ok := f.Resolve(call.Fun).(*ast.FuncLit); ok {
		return syntax.Contains(r.code, lit) || r.harmlessBody(f, lit.Body, call)
	}
	decl, ok := f.Decl(call).(*ast.FuncDecl)
	if !ok || f.Var(call.Fun) == nil || f.Assigns(decl, f.Var(call.Fun)) {
		return false
	}
	index := slices.Index(slices.Collect(f.Func(decl.Body).Sig.Params().Variables()), f.Var(call.Fun))
	users, all := f.Users(decl)
	if index < 0 || !all || len(users) == 0 {
		return false
	}
	for _, user := range users {
		if user.Call() == nil || index >= len(user.Call().Args) {
			return false
		}
		lit, ok := user.File.Resolve(user.Call().Args[index]).(*ast.FuncLit)
		if !ok || !r.harmlessBody(user.File, lit.Body, call) {
			return false
		}
	}
	return true
}

// harmlessBody judges a called function. It may change the arguments that the
// caller owns.
func (r *repeat) harmlessBody(home *syntax.File, body *ast.BlockStmt, call *ast.CallExpr) bool {
	if r.active[body] || len(r.active) > maxDepth {
		return r.active[body]
	}
	r.active[body] = true
	defer delete(r.active, body)
	inner := &repeat{file: home, code: body, helper: true, active: r.active}
	if sig := home.Func(body).Sig; call != nil {
		for i, arg := range call.Args {
			if i < sig.Params().Len() && r.owned(arg, false) {
				inner.fresh = append(inner.fresh, sig.Params().At(i))
			}
		}
		if recv, _ := r.file.Method(call); recv != nil && sig.Recv() != nil && r.owned(recv, false) {
			inner.fresh = append(inner.fresh, sig.Recv())
		}
	}
	return inner.check(body) == nil
}
