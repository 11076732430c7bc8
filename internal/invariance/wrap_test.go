package invariance

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

var errorType = types.Universe.Lookup("error").Type()

func (p *program) isError(e ast.Expr) bool {
	t := p.info.TypeOf(e)
	return t != nil && types.Identical(t, errorType)
}

// wrapErrors wraps returned errors with %w: in place under "if err != nil", and
// otherwise in a helper that lets nil pass.
func wrapErrors(p *program) {
	if p.seesWrappers() {
		return
	}
	for _, f := range p.files {
		fmtName := p.freshName("i")
		ast.PreorderStack(f.File, nil, func(node ast.Node, stack []ast.Node) bool {
			ret, ok := node.(*ast.ReturnStmt)
			if !ok || len(ret.Results) == 0 || inUnwrap(stack) {
				return true
			}
			last := &ret.Results[len(ret.Results)-1]
			switch {
			case !p.isError(*last) || !p.chooses():
			case p.justTested(*last, stack):
				astutil.AddNamedImport(p.fset, f.File, fmtName, "fmt")
				errorf := &ast.SelectorExpr{X: ast.NewIdent(fmtName), Sel: ast.NewIdent("Errorf")}
				*last = call(errorf, &ast.BasicLit{Kind: token.STRING, Value: `"step: %w"`}, *last)
			default:
				h := p.helperFile(f, beside)
				body := "if err != nil { return " + h.qualify(p.libraries["fmt"]) + `.Errorf("step: %w", err) }; return nil`
				*last = call(h.add(f, "(err error) error { "+body+" }"), *last)
			}
			return true
		})
	}
}

func inUnwrap(stack []ast.Node) bool {
	decl, ok := stack[1].(*ast.FuncDecl)
	return ok && decl.Name.Name == "Unwrap"
}

// justTested reports whether the return at the top of stack is all that an "if err != nil" holds.
func (p *program) justTested(err ast.Expr, stack []ast.Node) bool {
	stmt, ok := stack[len(stack)-2].(*ast.IfStmt)
	_, isName := err.(*ast.Ident)
	return ok && isName && stack[len(stack)-1] == stmt.Body && len(stmt.Body.List) == 1 &&
		types.ExprString(stmt.Cond) == types.ExprString(err)+" != nil"
}

// seesWrappers reports whether the program asserts on or compares an error
// itself, so that wrapping would change what it does.
func (p *program) seesWrappers() bool {
	return slices.ContainsFunc(p.files, func(f *file) bool {
		for node := range ast.Preorder(f.File) {
			switch node := node.(type) {
			case *ast.TypeAssertExpr:
				if p.isError(node.X) {
					return true
				}
			case *ast.BinaryExpr:
				if p.isError(node.X) && !p.info.Types[node.Y].IsNil() {
					return true
				}
			}
		}
		return false
	})
}
