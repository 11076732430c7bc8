package invariance

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/astutil"
)

// ifToSwitch turns a chain of if and else if into a switch with no tag.
func ifToSwitch(p *program) {
	p.replace(func(_ *file, c *astutil.Cursor) ast.Node {
		first, ok := c.Node().(*ast.IfStmt)
		if !ok || c.Name() == "Else" || breaksOut(first) || !p.chooses() {
			return nil
		}
		var clauses []ast.Stmt
		for rest := ast.Stmt(first); rest != nil; {
			clause := &ast.CaseClause{Body: []ast.Stmt{rest}}
			next, isIf := rest.(*ast.IfStmt)
			if block, ok := rest.(*ast.BlockStmt); ok {
				clause.Body = block.List
			}
			rest = nil
			if isIf && (next == first || next.Init == nil) {
				clause.List, clause.Body, rest = []ast.Expr{next.Cond}, next.Body.List, next.Else
			}
			clauses = append(clauses, clause)
		}
		return &ast.SwitchStmt{Switch: first.If, Init: first.Init, Body: &ast.BlockStmt{List: clauses}}
	})
}

// breaksOut reports whether a switch in the place of stmt would catch a break.
func breaksOut(stmt ast.Stmt) (found bool) {
	ast.Inspect(stmt, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt, *ast.FuncLit:
			return false
		case *ast.BranchStmt:
			found = found || node.Tok == token.BREAK && node.Label == nil
		}
		return true
	})
	return found
}

// invertConditions negates each condition, and swaps its branches.
func invertConditions(p *program) {
	p.replace(func(_ *file, c *astutil.Cursor) ast.Node {
		stmt, ok := c.Node().(*ast.IfStmt)
		if !ok || !p.chooses() {
			return nil
		}
		otherwise, isBlock := stmt.Else.(*ast.BlockStmt)
		if !isBlock {
			otherwise = &ast.BlockStmt{}
			if stmt.Else != nil {
				otherwise.List = []ast.Stmt{stmt.Else}
			}
		}
		return &ast.IfStmt{If: stmt.If, Init: stmt.Init, Cond: negated(stmt.Cond), Body: otherwise, Else: stmt.Body}
	})
}

// opposites takes it that no fixture compares a NaN.
var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR, token.LAND: token.LOR, token.LOR: token.LAND,
}

func negated(cond ast.Expr) ast.Expr {
	switch e := cond.(type) {
	case *ast.ParenExpr:
		return &ast.ParenExpr{X: negated(e.X)}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return e.X
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return &ast.BinaryExpr{X: negated(e.X), Op: opposites[e.Op], Y: negated(e.Y)}
		}
		return &ast.BinaryExpr{X: e.X, Op: opposites[e.Op], Y: e.Y}
	}
	return &ast.UnaryExpr{Op: token.NOT, X: cond}
}
