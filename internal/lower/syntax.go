package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// syntaxNotes holds what go/ssa forgets, by the position of a call's left parenthesis.
type syntaxNotes struct {
	calls map[token.Pos]*ast.CallExpr
	blank map[token.Pos]bool
}

func noteSyntax(files []*ast.File, info *types.Info) syntaxNotes {
	notes := syntaxNotes{calls: map[token.Pos]*ast.CallExpr{}, blank: map[token.Pos]bool{}}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				notes.calls[node.Lparen] = node
			case *ast.AssignStmt:
				last, isName := node.Lhs[len(node.Lhs)-1].(*ast.Ident)
				call, isCall := ast.Unparen(node.Rhs[len(node.Rhs)-1]).(*ast.CallExpr)
				if isName && isCall && last.Name == "_" && info.TypeOf(call) != nil {
					notes.blank[call.Lparen] = true
				}
			}
		}
	}
	return notes
}

func funcDecls(files []*ast.File) []*ast.FuncDecl {
	var decls []*ast.FuncDecl
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				decls = append(decls, fn)
			}
		}
	}
	return decls
}

// withoutBodies returns copies of files in which the chosen functions are only declared.
func withoutBodies(files []*ast.File, drop func(*ast.File, *ast.FuncDecl) bool) []*ast.File {
	copies := make([]*ast.File, len(files))
	for i, file := range files {
		clone := *file
		clone.Decls = slices.Clone(file.Decls)
		for j, decl := range clone.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && drop(file, fn) {
				bare := *fn
				bare.Body = nil
				clone.Decls[j] = &bare
			}
		}
		copies[i] = &clone
	}
	return copies
}

var boilerplate = []string{"DeepCopy", "Marshal", "Unmarshal", "Size", "String", "XXX_", "schema_", "autoConvert_", "Convert_", "SetObjectDefaults_"}

// withoutBoilerplate drops the bulk of generated code, which copies and encodes but makes no request.
func withoutBoilerplate(files []*ast.File) []*ast.File {
	return withoutBodies(files, func(file *ast.File, fn *ast.FuncDecl) bool {
		return slices.ContainsFunc(boilerplate, func(prefix string) bool { return strings.HasPrefix(fn.Name.Name, prefix) }) &&
			ast.IsGenerated(file)
	})
}

// loopStatements returns the loops of a function without those of its literals.
func loopStatements(fn ast.Node) []ast.Node {
	var loops []ast.Node
	ast.Inspect(fn, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			loops = append(loops, node)
		case *ast.FuncLit:
			return node == fn
		}
		return true
	})
	return loops
}

const longestSubject = 40

// subjectOf returns the source of an object argument if it is short enough to quote.
func subjectOf(arg ast.Expr) string {
	if unary, ok := arg.(*ast.UnaryExpr); ok && unary.Op == token.AND {
		arg = unary.X
	}
	if text := types.ExprString(arg); len(text) <= longestSubject && !strings.ContainsAny(text, "{…") {
		return text
	}
	return ""
}

// receiverCall returns f for a call of the form x.f(...).method(...).
func receiverCall(call *ast.CallExpr) string {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		if inner, ok := method.X.(*ast.CallExpr); ok {
			if selector, ok := inner.Fun.(*ast.SelectorExpr); ok {
				return selector.Sel.Name
			}
		}
	}
	return ""
}
