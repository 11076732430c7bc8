package syntax

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// IsError reports whether t is the type error.
func IsError(t types.Type) bool {
	return t != nil && types.Identical(t, types.Universe.Lookup("error").Type())
}

// IsInterfaceMethod reports whether fn has no body of its own.
func IsInterfaceMethod(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// Deref returns what t points to, or t.
func Deref(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// PathOf returns the import path of obj's package, without a vendor prefix.
func PathOf(obj types.Object) string {
	if obj == nil || obj.Pkg() == nil {
		return ""
	}
	path := obj.Pkg().Path()
	if _, vendored, ok := strings.Cut(path, "/vendor/"); ok {
		return vendored
	}
	return path
}

// TypeName returns "path.Name" for a named type or a pointer to one, else "".
func TypeName(t types.Type) string {
	if named, ok := types.Unalias(Deref(t)).(*types.Named); ok {
		return PathOf(named.Obj()) + "." + named.Obj().Name()
	}
	return ""
}

// Member returns the field or method of t with the given exported name, or nil.
func Member(t types.Type, name string) types.Object {
	if t == nil {
		return nil
	}
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return obj
}

// Callee returns the function or method that e calls, or nil.
func (f *File) Callee(e ast.Node) *types.Func {
	call, ok := e.(*ast.CallExpr)
	if !ok || call == nil {
		return nil
	}
	fn, _ := typeutil.Callee(f.Info, call).(*types.Func)
	return fn
}

// Called returns "path.Name" for what e calls, the bare name of a builtin, or
// "". A method's name leaves out its receiver.
func (f *File) Called(e ast.Node) string {
	call, ok := e.(*ast.CallExpr)
	if !ok || call == nil {
		return ""
	}
	switch obj := typeutil.Callee(f.Info, call).(type) {
	case nil:
		return ""
	case *types.Builtin:
		return obj.Name()
	case *types.Var:
		if !IsGlobal(obj) {
			return ""
		}
		return PathOf(obj) + "." + obj.Name()
	default:
		return PathOf(obj) + "." + obj.Name()
	}
}

// IsGlobal reports whether v is declared at package level.
func IsGlobal(v *types.Var) bool {
	return v.Pkg() != nil && v.Pkg().Scope().Lookup(v.Name()) == v
}

// Method returns the receiver and the name of a method call, or nil and "".
func (f *File) Method(e ast.Node) (ast.Expr, string) {
	if call, ok := e.(*ast.CallExpr); ok && call != nil {
		if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.Info.Selections[sel] != nil {
			return sel.X, sel.Sel.Name
		}
	}
	return nil, ""
}

// Var returns the variable that e names, or nil.
func (f *File) Var(e ast.Expr) *types.Var {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if !ok || id.Name == "_" {
		return nil
	}
	v, _ := f.Info.ObjectOf(id).(*types.Var)
	return v
}

// Root returns the variable of which e is a part or the address, or nil.
func (f *File) Root(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if f.Info.Selections[e] == nil {
			return f.Var(e.Sel)
		}
		return f.Root(e.X)
	case *ast.IndexExpr:
		return f.Root(e.X)
	case *ast.SliceExpr:
		return f.Root(e.X)
	case *ast.StarExpr:
		return f.Root(e.X)
	case *ast.TypeAssertExpr:
		return f.Root(e.X)
	case *ast.UnaryExpr:
		return f.Root(e.X)
	default:
		return f.Var(e)
	}
}

// Pointee strips the & from an address.
func Pointee(e ast.Expr) ast.Expr {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return ast.Unparen(address.X)
	}
	return ast.Unparen(e)
}

// IsNil reports whether e is the literal nil.
func (f *File) IsNil(e ast.Expr) bool { return e != nil && f.Info.Types[e].IsNil() }

// IsBlank reports whether e is the blank identifier.
func IsBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

// String returns the value of a constant string.
func (f *File) String(e ast.Expr) (string, bool) {
	if value := f.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

// Refs returns the identifiers under n that stand for v.
func (f *File) Refs(n ast.Node, v *types.Var) []*ast.Ident {
	var refs []*ast.Ident
	for id := range All[*ast.Ident](n) {
		if v != nil && id.Name == v.Name() && f.Info.ObjectOf(id) == v {
			refs = append(refs, id)
		}
	}
	return refs
}

// Mentions reports whether n names v.
func (f *File) Mentions(n ast.Node, v *types.Var) bool { return len(f.Refs(n, v)) > 0 }

// Locals returns the local variables that n names, each once.
func (f *File) Locals(n ast.Node) []*types.Var {
	var locals []*types.Var
	for id := range All[*ast.Ident](n) {
		if v := f.Var(id); v != nil && !v.IsField() && !IsGlobal(v) && !slices.Contains(locals, v) {
			locals = append(locals, v)
		}
	}
	return locals
}

// IsAssigned reports whether id is the target of a plain assignment.
func (f *File) IsAssigned(id *ast.Ident) bool {
	assign, ok := f.Parent(id).(*ast.AssignStmt)
	return ok && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE) && slices.Contains(assign.Lhs, ast.Expr(id))
}

// Assigns reports whether n gives v a new value.
func (f *File) Assigns(n ast.Node, v *types.Var) bool {
	return slices.ContainsFunc(f.Refs(n, v), f.IsAssigned)
}

// Value returns the expression that v is given, if it is given only one. For a
// variable that takes one result of a call, that is the call.
func (f *File) Value(v *types.Var) ast.Expr {
	if v == nil || v.Kind() != types.LocalVar {
		return nil
	}
	var values []ast.Expr
	for _, id := range f.Refs(f.declOf(v), v) {
		switch parent := f.Parent(id).(type) {
		case *ast.AssignStmt:
			if i := slices.Index(parent.Lhs, ast.Expr(id)); i >= 0 {
				values = append(values, parent.Rhs[min(i, len(parent.Rhs)-1)])
			}
		case *ast.ValueSpec:
			if i := slices.Index(parent.Names, id); i >= 0 && len(parent.Values) > 0 {
				values = append(values, parent.Values[min(i, len(parent.Values)-1)])
			}
		}
	}
	if len(values) != 1 {
		return nil
	}
	return ast.Unparen(values[0])
}

// Resolve returns the value of a variable that has only one, and else e.
func (f *File) Resolve(e ast.Expr) ast.Expr {
	if value := f.Value(f.Var(e)); value != nil {
		return value
	}
	return ast.Unparen(e)
}

func (f *File) declOf(obj types.Object) ast.Node { return f.declAround(obj.Pos(), obj.Pos()) }

// Scope returns the scope of the list in which stmt stands.
func (f *File) Scope(stmt ast.Stmt) *types.Scope {
	if fn := f.Func(stmt); f.Parent(stmt) == fn.Body {
		return f.Info.Scopes[fn.Type]
	}
	return f.Info.Scopes[f.Parent(stmt)]
}

// Lookup returns what name means at pos, or nil.
func (f *File) Lookup(name string, pos token.Pos) types.Object {
	scope := f.Info.Scopes[f.AST]
	// Innermost tries the children in turn, and a file may have thousands.
	if fn, ok := f.declAround(pos, pos).(*ast.FuncDecl); ok && f.Info.Scopes[fn.Type].Contains(pos) {
		scope = f.Info.Scopes[fn.Type]
	}
	if inner := scope.Innermost(pos); inner != nil {
		scope = inner
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// Portable reports whether the names in n, other than those that it declares
// and those in except, mean the same at pos.
func (f *File) Portable(n ast.Node, pos token.Pos, except ...*types.Var) bool {
	for id := range All[*ast.Ident](n) {
		obj := f.Info.Uses[id]
		if sel, ok := f.Parent(id).(*ast.SelectorExpr); obj == nil || ok && sel.Sel == id || Declares(n, obj) {
			continue
		}
		if v, ok := obj.(*types.Var); ok && (v.IsField() || slices.Contains(except, v)) {
			continue
		}
		if f.Lookup(id.Name, pos) != obj {
			return false
		}
	}
	return true
}

// ReadAfter reports whether the value that v has when stmt ends may be read.
func (f *File) ReadAfter(stmt ast.Stmt, v *types.Var) bool {
	fn, loop := f.Func(stmt), f.Loop(stmt)
	if v.Kind() == types.ResultVar || !Declares(fn.Node, v) {
		return true
	}
	var next *ast.Ident
	for _, id := range f.Refs(fn.Body, v) {
		switch {
		case Contains(stmt, id):
		case id.Pos() > stmt.Pos():
			if next == nil {
				next = id
			}
		case f.Func(id).Node != fn.Node, loop != nil && !Declares(loop, v) && Contains(loop, id):
			return true
		}
	}
	if next == nil {
		return false
	}
	if !f.IsAssigned(next) || len(f.Refs(f.Parent(next), v)) > 1 {
		return true
	}
	// The assignment must cover every later read.
	block := f.Parent(f.Stmt(next))
	return !Contains(block, stmt) && slices.ContainsFunc(f.Refs(fn.Body, v), func(id *ast.Ident) bool {
		return id.Pos() > block.End()
	})
}

// Visible reports whether v can be named at pos.
func (f *File) Visible(v *types.Var, pos token.Pos) bool {
	return v != nil && f.Lookup(v.Name(), pos) == v
}
