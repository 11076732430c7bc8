package fix

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// read is the call from which a written object comes.
type read struct {
	*prove.Site
	object *types.Var
}

// readBefore returns the read that runs before stmt and gives what call sends, or nil.
func readBefore(f *syntax.File, stmt ast.Stmt, call *ast.CallExpr) *read {
	sources := carriers(f, call)
	// What the statement itself declares, as a closure does, leads further back.
	for assign := range syntax.All[*ast.AssignStmt](stmt) {
		if assign.End() <= call.Pos() {
			sources = append(sources, derivedFrom(f, assign, sources)...)
		}
	}
	for earlier := range f.Earlier(stmt) {
		simple := earlier
		if branch, ok := earlier.(*ast.IfStmt); ok {
			simple = branch.Init
		}
		assign, ok := simple.(*ast.AssignStmt)
		if !ok {
			continue
		}
		if call, ok := assign.Rhs[0].(*ast.CallExpr); ok {
			if into := prove.ReadInto(f, call); into != nil && slices.Contains(sources, f.Var(into)) {
				return &read{prove.SiteOf(f, call), f.Var(into)}
			}
		}
		sources = append(sources, derivedFrom(f, assign, sources)...)
	}
	return nil
}

// carriers returns the variables in a call's arguments that can hold a resourceVersion.
func carriers(f *syntax.File, call *ast.CallExpr) []*types.Var {
	var vars []*types.Var
	for _, arg := range call.Args {
		if t := f.Info.TypeOf(arg); prove.IsObject(t) || isPatch(t) {
			vars = append(vars, f.Locals(arg)...)
		}
	}
	return vars
}

func isPatch(t types.Type) bool {
	return syntax.TypeName(t) == prove.RuntimeClient+".Patch" || t != nil && t.Underlying().String() == "[]byte"
}

// derivedFrom returns the variables from which assign takes the version of one of vars.
func derivedFrom(f *syntax.File, assign *ast.AssignStmt, vars []*types.Var) []*types.Var {
	target := assign.Lhs[0]
	if !slices.Contains(vars, f.Root(target)) {
		return nil
	}
	value := assign.Rhs[0]
	_, method := f.Method(value)
	switch {
	case strings.HasSuffix(f.Text(target), ".ResourceVersion"), f.Var(target) != nil && !prove.IsObject(f.Info.TypeOf(target)):
		return f.Locals(value)
	case f.Var(target) != nil && (method == "DeepCopy" || f.Root(value) != nil):
		return f.Locals(value)
	}
	return nil
}

// fresh returns the object if each run of the read gives a new one, or nil.
func (rd *read) fresh() *types.Var {
	if prove.Shared(rd.File, rd.Call) {
		return nil
	}
	return rd.object
}

// cached reports whether the read may come from a cache, which can lag behind
// for longer than DefaultRetry lasts.
func (rd *read) cached() bool {
	request := prove.AsRequest(rd.File, rd.Call)
	return request == nil || request.InPlace
}

// getter writes reads of the object that a request sends.
type getter struct {
	*rewriter
	*prove.Request
	reader string
	object string // an expression that can be used more than once
}

// newGetter checks that the request's client, or a better one, can read its
// object, and notes the permission that this needs.
func (r *rewriter) newGetter(request *prove.Request, moreVerbs ...string) (*getter, error) {
	f := request.File
	if request.Object == nil || !prove.Reusable(f, request.Client) || request.Context != nil && !prove.Reusable(f, request.Context) {
		return nil, errors.New("the client or the context comes from a call that may not be safe to repeat")
	}
	g := &getter{rewriter: r, Request: request, reader: f.Text(request.Client), object: f.Text(request.Object)}
	client := request.Client
	if recv, name := f.Method(client); request.InPlace && name == "Status" {
		client, g.reader = recv, f.Text(recv)
	}
	verbs := []string{"get"}
	if live := apiReader(f, request.Call); request.InPlace && live != "" {
		g.reader = live
	} else if t := f.Info.TypeOf(client); syntax.Member(t, "Get") == nil || request.InPlace && syntax.Member(t, "List") == nil {
		return nil, errors.New("no client that can read the object is in scope")
	} else if request.InPlace {
		verbs = append(verbs, "list", "watch")
	}
	r.needs(request, append(verbs, moreVerbs...))
	return g, nil
}

// nameObject gives a variable to an object that is built in the call.
func (g *getter) nameObject(stmt ast.Stmt) {
	if f := g.File; f.Root(g.Object) == nil {
		g.object = g.Fresh(f, stmt, "desired", "want")
		g.Insert(f, stmt.Pos(), g.object+" := "+f.Text(g.Object)+"\n")
		g.Replace(f, g.Object, g.object)
	}
}

// value returns the object for use before a dot.
func (g *getter) value() string { return strings.TrimPrefix(g.object, "&") }

// meta returns the field of an object's metadata, by its getter if need be.
func (g *getter) meta(object, field string) string {
	if _, ok := syntax.Member(g.File.Info.TypeOf(g.Object), field).(*types.Var); ok {
		return object + "." + field
	}
	return object + ".Get" + field + "()"
}

func (g *getter) context() string {
	if g.Context == nil {
		return ""
	}
	return g.File.Text(g.Context) + ", "
}

// get returns the call that reads the object. Controller-runtime reads into the
// given pointer.
func (g *getter) get(into string) string {
	f := g.File
	if !g.InPlace {
		return g.reader + ".Get(" + g.context() + g.meta(g.value(), "Name") + ", " + g.Import(f, g.Call, metaV1Pkg) + ".GetOptions{})"
	}
	return g.reader + ".Get(" + g.context() + g.Import(f, g.Call, clientPkg) + ".ObjectKeyFromObject(" + g.object + "), " + into + ")"
}

// blank returns the statements that declare an empty object for
// controller-runtime to read into.
func (g *getter) blank(name string) string {
	t := g.File.Info.TypeOf(g.Object)
	switch {
	case types.IsInterface(t):
		return name + " := " + g.value() + ".DeepCopyObject().(" + g.Type(g.File, g.Call, t) + ")"
	case isUnstructured(t):
		return name + " := &" + g.Type(g.File, g.Call, syntax.Deref(t)) + "{}\n" + name + ".SetGroupVersionKind(" + g.value() + ".GroupVersionKind())"
	}
	return name + " := &" + g.Type(g.File, g.Call, syntax.Deref(t)) + "{}"
}

// overwrite returns the two sides of an assignment that makes the object the given pointer's.
func (g *getter) overwrite(pointer string) (target, value string) {
	if address, ok := ast.Unparen(g.Object).(*ast.UnaryExpr); ok && address.Op == token.AND && g.object != g.value() {
		return g.value(), "*" + pointer
	}
	return "*" + g.object, "*" + pointer
}

func isUnstructured(t types.Type) bool {
	return syntax.TypeName(t) == prove.MetaV1+"/unstructured.Unstructured"
}

// apiReader returns a reader in scope that does not go through a cache, or "".
func apiReader(f *syntax.File, at ast.Node) string {
	live := func(v *types.Var) bool {
		name := strings.ToLower(v.Name())
		return syntax.TypeName(v.Type()) == prove.RuntimeClient+".Reader" && !v.Embedded() &&
			(!strings.Contains(name, "cache") || slices.ContainsFunc([]string{"uncache", "nocache", "noncache"}, func(s string) bool { return strings.Contains(name, s) }))
	}
	for _, v := range f.Locals(f.Decl(at)) {
		if f.Lookup(v.Name(), at.Pos()) != v {
			continue
		}
		if live(v) {
			return v.Name()
		}
		if syntax.Member(v.Type(), "GetAPIReader") != nil {
			return v.Name() + ".GetAPIReader()"
		}
		if fields, ok := syntax.Deref(v.Type()).Underlying().(*types.Struct); ok && v.Kind() == types.RecvVar {
			for field := range fields.Fields() {
				if live(field) {
					return v.Name() + "." + field.Name()
				}
			}
		}
	}
	return ""
}
