package fix

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var errComment = errors.New("a comment would be lost")

// testFor returns the call or comparison on a path that singles out its class, or nil.
func testFor(path prove.Path) ast.Expr {
	other := path.Assumption
	other.Class = prove.Forbidden
	for _, stmt := range path.Tests {
		for _, cond := range conditions(stmt) {
			for e := range syntax.Own[ast.Expr](cond) {
				binary, _ := e.(*ast.BinaryExpr)
				_, call := e.(*ast.CallExpr)
				if (call || binary != nil && binary.Op == token.EQL) && path.Holds(e) == prove.True && other.Holds(e) == prove.False {
					return e
				}
			}
		}
	}
	return nil
}

// conditions returns those of an if with its else-ifs, or of a switch.
func conditions(stmt ast.Stmt) []ast.Expr {
	var conds []ast.Expr
	switch stmt := stmt.(type) {
	case *ast.IfStmt:
		conds = append([]ast.Expr{stmt.Cond}, conditions(stmt.Else)...)
	case *ast.SwitchStmt:
		for _, clause := range stmt.Body.List {
			if clause, ok := clause.(*ast.CaseClause); ok {
				conds = append(conds, clause.List...)
			}
		}
	}
	return conds
}

// settle simplifies the code around a test as if it always had the given value.
func (r *rewriter) settle(f *syntax.File, test ast.Expr, value bool) error {
	switch parent := f.Parent(test).(type) {
	case *ast.ParenExpr:
		return r.settle(f, parent, value)
	case *ast.UnaryExpr:
		return r.settle(f, parent, !value)
	case *ast.BinaryExpr:
		if parent.Op != token.LAND && parent.Op != token.LOR {
			return errShape
		}
		if value == (parent.Op == token.LOR) {
			return r.settle(f, parent, value)
		}
		return r.dropOperand(f, parent, test)
	case *ast.IfStmt:
		return r.settleIf(f, parent, value)
	case *ast.CaseClause:
		if !value {
			return r.dropCase(f, parent, test)
		}
	}
	return errShape
}

func (r *rewriter) dropOperand(f *syntax.File, binary *ast.BinaryExpr, operand ast.Expr) error {
	other, whole := binary.X, ast.Expr(binary)
	if other == operand {
		other = binary.Y
	}
	if paren, ok := f.Parent(binary).(*ast.ParenExpr); ok {
		if _, compound := other.(*ast.BinaryExpr); !compound {
			whole = paren
		}
	}
	if len(f.Comments(whole.Pos(), whole.End())) > 0 {
		return errComment
	}
	text := r.Take(f, other.Pos(), other.End())
	r.Take(f, whole.Pos(), whole.End())
	r.Replace(f, whole, text)
	return nil
}

func (r *rewriter) dropCase(f *syntax.File, clause *ast.CaseClause, test ast.Expr) error {
	if len(clause.List) == 1 {
		if f.Commented(clause) {
			return errComment
		}
		r.Cut(f, clause)
		return nil
	}
	if i := slices.Index(clause.List, test); i > 0 {
		r.ReplaceRange(f, clause.List[i-1].End(), test.End(), "")
	} else {
		r.ReplaceRange(f, test.Pos(), clause.List[1].Pos(), "")
	}
	return nil
}

func (r *rewriter) settleIf(f *syntax.File, branch *ast.IfStmt, value bool) error {
	kept, dropped := branch.Else, ast.Stmt(branch.Body)
	if value {
		kept, dropped = branch.Body, branch.Else
	}
	if dropped != nil && len(f.Comments(dropped.Pos(), f.Finish(dropped))) > 0 || kept == nil && f.Commented(branch) {
		return errComment
	}
	if next, ok := kept.(*ast.IfStmt); ok && next.Init == nil {
		r.ReplaceRange(f, branch.Cond.Pos(), next.Cond.Pos(), "")
		return nil
	}
	if branch.Init != nil {
		return errShape
	}
	if outer, chained := f.Parent(branch).(*ast.IfStmt); chained {
		if kept == nil {
			r.ReplaceRange(f, outer.Body.End(), branch.End(), "")
		} else {
			r.Replace(f, branch, f.Text(kept))
		}
		return nil
	}
	if kept == nil {
		r.Cut(f, branch)
		return nil
	}
	block, ok := kept.(*ast.BlockStmt)
	if !ok || f.Info.Scopes[block].Len() > 0 || prove.Terminates(f, block) && f.Next(branch) != nil {
		return errShape
	}
	r.Replace(f, branch, inside(f, block))
	return nil
}

// inside returns the text between the braces of a block.
func inside(f *syntax.File, block *ast.BlockStmt) string {
	return strings.TrimSpace(f.Between(block.Lbrace+1, block.Rbrace))
}
