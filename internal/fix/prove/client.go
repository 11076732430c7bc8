// Package prove answers the questions on which the safety of a rewrite rests:
// what a call is, where its error goes, and whether code can run twice.
//
// It works on syntax rather than on the engine's IR because a rewrite needs the
// very statements. Whatever it does not understand counts against the rewrite.
package prove

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// Import paths that rewrites look for or add.
const (
	APIErrors     = "k8s.io/apimachinery/pkg/api/errors"
	MetaV1        = "k8s.io/apimachinery/pkg/apis/meta/v1"
	Wait          = "k8s.io/apimachinery/pkg/util/wait"
	Retry         = "k8s.io/client-go/util/retry"
	RuntimeClient = "sigs.k8s.io/controller-runtime/pkg/client"
	runtimeRoot   = "sigs.k8s.io/controller-runtime"
	runtimeUtil   = runtimeRoot + "/pkg/controller/controllerutil"
)

var writeVerbs = []string{"Create", "Update", "Patch", "Apply", "Delete", "Evict", "Bind"}

// Request is a call of a Kubernetes client.
type Request struct {
	File    *syntax.File
	Call    *ast.CallExpr
	Verb    string
	Client  ast.Expr
	Context ast.Expr // nil for the signatures that take none
	Object  ast.Expr // what is sent, or what controller-runtime reads into; may be nil
	// InPlace is set for controller-runtime, which fills in its argument.
	InPlace bool
}

// AsRequest returns the request that n makes, or nil.
func AsRequest(f *syntax.File, n ast.Node) *Request {
	call, ok := n.(*ast.CallExpr)
	if !ok || call == nil {
		return nil
	}
	r := &Request{File: f, Call: call}
	for _, arg := range call.Args {
		if t := f.Info.TypeOf(arg); syntax.TypeName(t) == "context.Context" {
			r.Context = arg
		} else if r.Object == nil && IsObject(t) {
			r.Object = arg
		}
	}
	for _, verb := range []string{"CreateOrUpdate", "CreateOrPatch"} {
		if name := f.Called(call); name == runtimeUtil+"."+verb || name == runtimeRoot+"."+verb {
			r.Verb, r.Client, r.InPlace = verb, call.Args[1], true
			return r
		}
	}
	r.Client, r.Verb = f.Method(call)
	fn := f.Callee(call)
	if r.Client == nil || fn == nil || !r.Writes() && !r.Reads() {
		return nil
	}
	r.InPlace = syntax.PathOf(fn) == RuntimeClient
	if r.InPlace || isTypedClient(f.Info.TypeOf(r.Client), fn) {
		return r
	}
	return nil
}

// isTypedClient knows a generated client by the options that its Get takes.
func isTypedClient(t types.Type, fn *types.Func) bool {
	methods := []types.Object{fn}
	if syntax.IsInterfaceMethod(fn) {
		methods = append(methods, syntax.Member(t, "Get"))
	}
	for _, method := range methods {
		if method, ok := method.(*types.Func); ok {
			for param := range method.Signature().Params().Variables() {
				if name := syntax.TypeName(param.Type()); strings.HasPrefix(name, MetaV1+".") && strings.HasSuffix(name, "Options") {
					return true
				}
			}
		}
	}
	return false
}

// Writes reports whether the request changes the cluster.
func (r *Request) Writes() bool {
	return slices.ContainsFunc(writeVerbs, func(verb string) bool { return strings.HasPrefix(r.Verb, verb) })
}

// Reads reports whether the request is a Get or a List.
func (r *Request) Reads() bool { return r.Verb == "Get" || r.Verb == "GetScale" || r.Verb == "List" }

// IsObject reports whether t is an API object, or a pointer to one.
func IsObject(t types.Type) bool { return syntax.Member(t, "GetResourceVersion") != nil }

// IsLister reports whether call reads from an informer's cache.
func IsLister(f *syntax.File, call *ast.CallExpr) bool {
	recv, name := f.Method(call)
	if name != "Get" && name != "List" {
		return false
	}
	list, ok := syntax.Member(f.Info.TypeOf(recv), "List").(*types.Func)
	return ok && list.Signature().Params().Len() == 1 &&
		syntax.TypeName(list.Signature().Params().At(0).Type()) == "k8s.io/apimachinery/pkg/labels.Selector"
}

// isAccessor reports whether call only picks a client or a lister, as
// cs.CoreV1() and c.Status() do.
func isAccessor(f *syntax.File, call *ast.CallExpr) bool {
	recv, _ := f.Method(call)
	if recv == nil || f.Callee(call) == nil {
		return false
	}
	t := f.Info.TypeOf(call)
	if syntax.PathOf(f.Callee(call)) == RuntimeClient {
		return AsRequest(f, call) == nil
	}
	if t == nil || !types.IsInterface(t) || !syntax.IsInterfaceMethod(f.Callee(call)) && len(call.Args) > 1 {
		return false
	}
	return syntax.Member(t, "RESTClient") != nil || syntax.Member(t, "List") != nil && syntax.Member(t, "Get") != nil ||
		strings.HasSuffix(syntax.TypeName(t), "Lister")
}

// Reusable reports whether evaluating e once more is harmless and gives the same.
func Reusable(f *syntax.File, e ast.Expr) bool {
	for call := range syntax.All[*ast.CallExpr](e) {
		_, method := f.Method(call)
		switch name := f.Called(call); {
		case name == "context.TODO", name == "context.Background", f.Info.Types[call.Fun].IsType(), isAccessor(f, call):
		case len(call.Args) == 0 && (method == "Context" || strings.HasPrefix(method, "Get")):
		default:
			return false
		}
	}
	return true
}

// ReadInto returns the expression that call fills with a fresh read of one
// object, or nil. The call may be a first-party helper that reads.
func ReadInto(f *syntax.File, call *ast.CallExpr) ast.Expr {
	if r := AsRequest(f, call); r != nil && r.InPlace {
		if r.Verb != "Get" {
			return nil
		}
		return syntax.Pointee(r.Object)
	}
	assign, ok := f.Parent(call).(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 1 || !IsObject(f.Info.TypeOf(assign.Lhs[0])) || !returnsRead(f, call, 0) {
		return nil
	}
	return assign.Lhs[0]
}

// returnsRead reports whether call gives an object that it has just read. A
// helper that is handed an object of that type may give that one back.
func returnsRead(f *syntax.File, call *ast.CallExpr, depth int) bool {
	if r := AsRequest(f, call); r != nil {
		return r.Reads()
	}
	if IsLister(f, call) {
		return true
	}
	home, decl := f.Source(f.Callee(call))
	if decl == nil || depth > maxDepth || f.Callee(call).Signature().Results().Len() == 0 {
		return false
	}
	result := syntax.TypeName(f.Callee(call).Signature().Results().At(0).Type())
	if slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return syntax.TypeName(f.Info.TypeOf(arg)) == result }) {
		return false
	}
	for inner := range syntax.All[*ast.CallExpr](decl.Body) {
		if returnsRead(home, inner, depth+1) {
			return true
		}
	}
	return false
}

// Shared reports whether call may give the very object that an informer's cache holds.
func Shared(f *syntax.File, call *ast.CallExpr) bool { return shared(f, call, 0) }

func shared(f *syntax.File, call *ast.CallExpr, depth int) bool {
	home, decl := f.Source(f.Callee(call))
	if IsLister(f, call) || decl == nil || depth > maxDepth {
		return IsLister(f, call)
	}
	found := false
	for inner := range syntax.All[*ast.CallExpr](decl.Body) {
		if _, method := home.Method(inner); method == "DeepCopy" {
			return false
		}
		found = found || shared(home, inner, depth+1)
	}
	return found
}

// Finds reports whether n, or a first-party function that it calls, makes a
// request that match accepts.
func Finds(f *syntax.File, n ast.Node, match func(*Request) bool) bool {
	seen := map[*ast.FuncDecl]bool{}
	var search func(f *syntax.File, n ast.Node) bool
	search = func(f *syntax.File, n ast.Node) bool {
		for call := range syntax.All[*ast.CallExpr](n) {
			if r := AsRequest(f, call); r != nil {
				if match(r) {
					return true
				}
			} else if home, decl := f.Source(f.Callee(call)); decl != nil && !seen[decl] {
				if seen[decl] = true; search(home, decl.Body) {
					return true
				}
			}
		}
		return false
	}
	return search(f, n)
}

// Requeue returns the queue and the key of a statement that calls the named
// method of a work queue, or nils.
func Requeue(f *syntax.File, stmt ast.Stmt, methods ...string) (queue, key ast.Expr) {
	call := CallOf(stmt)
	recv, name := f.Method(call)
	if !slices.Contains(methods, name) || len(call.Args) == 0 || syntax.Member(f.Info.TypeOf(recv), "AddRateLimited") == nil {
		return nil, nil
	}
	return recv, call.Args[0]
}

// CallOf returns the call that makes up stmt, or nil.
func CallOf(stmt ast.Stmt) *ast.CallExpr {
	if expr, ok := stmt.(*ast.ExprStmt); ok {
		call, _ := ast.Unparen(expr.X).(*ast.CallExpr)
		return call
	}
	return nil
}
