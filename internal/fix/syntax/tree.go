package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
)

// All yields the nodes of type N under root, in source order.
func All[N ast.Node](root ast.Node) iter.Seq[N] {
	return walk[N](root, true)
}

// Own is All without the insides of function literals.
func Own[N ast.Node](root ast.Node) iter.Seq[N] {
	return walk[N](root, false)
}

func walk[N ast.Node](root ast.Node, closures bool) iter.Seq[N] {
	return func(yield func(N) bool) {
		more := root != nil
		if !more {
			return
		}
		ast.Inspect(root, func(n ast.Node) bool {
			if match, ok := n.(N); ok && more {
				more = yield(match)
			}
			_, closure := n.(*ast.FuncLit)
			return more && (closures || !closure)
		})
	}
}

// Enclosing returns the innermost node of type N at or above n.
func Enclosing[N ast.Node](f *File, n ast.Node) (match N, ok bool) {
	for ; n != nil; n = f.Parent(n) {
		if match, ok = n.(N); ok {
			break
		}
	}
	return match, ok
}

// Contains reports whether inner lies within outer, in the same file.
func Contains(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// Declares reports whether obj is declared within n.
func Declares(n ast.Node, obj types.Object) bool {
	return n.Pos() <= obj.Pos() && obj.Pos() < n.End()
}

// Range is a stretch of source. It cannot be walked.
type Range struct{ From, To token.Pos }

// Pos returns From.
func (r Range) Pos() token.Pos { return r.From }

// End returns To.
func (r Range) End() token.Pos { return r.To }

// Stmts is a run of statements of one list. It must not be empty.
type Stmts []ast.Stmt

// Pos is the start of the first statement.
func (s Stmts) Pos() token.Pos { return s[0].Pos() }

// End is the end of the last statement.
func (s Stmts) End() token.Pos { return s[len(s)-1].End() }

// Block gives the statements as a node that can be walked.
func (s Stmts) Block() *ast.BlockStmt {
	return &ast.BlockStmt{Lbrace: s.Pos(), List: s, Rbrace: s.End() - 1}
}

// Parent returns the node that holds n, or nil.
func (f *File) Parent(n ast.Node) ast.Node {
	if f.parents == nil {
		f.parents = map[ast.Node]ast.Node{}
		ast.PreorderStack(f.AST, nil, func(n ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				f.parents[n] = stack[len(stack)-1]
			}
			return true
		})
	}
	return f.parents[n]
}

// Body returns the statements of a block or a clause.
func Body(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// Stmt returns the innermost statement at or above n that stands in a list.
func (f *File) Stmt(n ast.Node) ast.Stmt {
	for ; n != nil; n = f.Parent(n) {
		switch stmt := n.(type) {
		case *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			if slices.Contains(Body(f.Parent(n)), stmt) {
				return stmt
			}
		}
	}
	return nil
}

// Outer returns the statement of the same function that holds stmt, or nil.
func (f *File) Outer(stmt ast.Stmt) ast.Stmt {
	if f.Parent(stmt) == f.Func(stmt).Body {
		return nil
	}
	return f.Stmt(f.Parent(stmt))
}

// Beside returns the statement in the list of sibling that holds n, or nil.
func (f *File) Beside(sibling ast.Stmt, n ast.Node) ast.Stmt {
	for _, stmt := range Body(f.Parent(sibling)) {
		if Contains(stmt, n) {
			return stmt
		}
	}
	return nil
}

// Split returns the statements before and after stmt in its list.
func (f *File) Split(stmt ast.Stmt) (before, after []ast.Stmt) {
	list := Body(f.Parent(stmt))
	i := slices.Index(list, stmt)
	if i < 0 {
		return nil, nil
	}
	return list[:i:i], list[i+1:]
}

// Run returns the statements of one list from first to last.
func (f *File) Run(first, last ast.Stmt) Stmts {
	list := Body(f.Parent(first))
	return slices.Clone(list[slices.Index(list, first) : slices.Index(list, last)+1])
}

// Next returns the statement after stmt in its list, or nil.
func (f *File) Next(stmt ast.Stmt) ast.Stmt {
	if _, after := f.Split(stmt); len(after) > 0 {
		return after[0]
	}
	return nil
}

// Following returns the statement that runs once stmt is done, also beyond the
// end of an if or a switch. It is nil at the end of a loop body or a function.
func (f *File) Following(stmt ast.Stmt) ast.Stmt {
	for {
		if next := f.Next(stmt); next != nil {
			return next
		}
		if stmt = f.Outer(stmt); stmt == nil || LoopBody(stmt) != nil {
			return nil
		}
	}
}

// Earlier yields the statements that run before stmt in its function, nearest
// first: those of its list, then of the lists around it. The init statement of
// an enclosing if is among them.
func (f *File) Earlier(stmt ast.Stmt) iter.Seq[ast.Stmt] {
	return func(yield func(ast.Stmt) bool) {
		for stmt != nil {
			before, _ := f.Split(stmt)
			for _, earlier := range slices.Backward(before) {
				if !yield(earlier) {
					return
				}
			}
			stmt = f.Outer(stmt)
			if branch, ok := stmt.(*ast.IfStmt); ok && branch.Init != nil && !yield(branch.Init) {
				return
			}
		}
	}
}

// LoopBody returns the body of a loop, or nil for any other node.
func LoopBody(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	case *ast.LabeledStmt:
		return LoopBody(n.Stmt)
	}
	return nil
}

// Loop returns the innermost loop of the same function around n, or nil.
func (f *File) Loop(n ast.Node) ast.Stmt {
	for stmt := f.Stmt(n); stmt != nil; stmt = f.Outer(stmt) {
		if body := LoopBody(stmt); body != nil && Contains(body, n) {
			return stmt
		}
	}
	return nil
}

// Target returns the statement that a break or continue refers to, or nil.
func (f *File) Target(jump *ast.BranchStmt) ast.Stmt {
	if jump.Tok != token.BREAK && jump.Tok != token.CONTINUE {
		return nil
	}
	for stmt := f.Outer(f.Stmt(jump)); stmt != nil; stmt = f.Outer(stmt) {
		inner := stmt
		labeled, hasLabel := stmt.(*ast.LabeledStmt)
		if hasLabel {
			inner = labeled.Stmt
		}
		if jump.Label != nil {
			if hasLabel && labeled.Label.Name == jump.Label.Name {
				return stmt
			}
			continue
		}
		switch inner.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return stmt
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if jump.Tok == token.BREAK {
				return stmt
			}
		}
	}
	return nil
}

// Exits returns the returns and jumps in n that leave n.
func (f *File) Exits(n ast.Node) []ast.Stmt {
	var exits []ast.Stmt
	for stmt := range Own[ast.Stmt](n) {
		switch stmt := stmt.(type) {
		case *ast.ReturnStmt:
			exits = append(exits, stmt)
		case *ast.BranchStmt:
			if target := f.Target(stmt); stmt.Tok != token.FALLTHROUGH && (target == nil || !Contains(n, target)) {
				exits = append(exits, stmt)
			}
		}
	}
	return exits
}

// Func is a function declaration or literal.
type Func struct {
	Node ast.Node
	Type *ast.FuncType
	Body *ast.BlockStmt
	Sig  *types.Signature
}

// Func returns the innermost function around n. It is zero outside of any.
func (f *File) Func(n ast.Node) Func {
	for n = f.Parent(n); n != nil; n = f.Parent(n) {
		switch n := n.(type) {
		case *ast.FuncLit:
			sig, _ := f.Info.TypeOf(n).(*types.Signature)
			return Func{n, n.Type, n.Body, sig}
		case *ast.FuncDecl:
			sig, _ := f.Info.TypeOf(n.Name).(*types.Signature)
			return Func{n, n.Type, n.Body, sig}
		}
	}
	return Func{}
}

// ErrorResult returns the function's last result if that is an error, or nil.
func (fn Func) ErrorResult() *types.Var {
	if fn.Sig == nil || fn.Sig.Results().Len() == 0 {
		return nil
	}
	if last := fn.Sig.Results().At(fn.Sig.Results().Len() - 1); IsError(last.Type()) {
		return last
	}
	return nil
}

// Decl returns the top-level declaration that holds n.
func (f *File) Decl(n ast.Node) ast.Decl {
	return f.declAround(n.Pos(), n.End()-1)
}

// Deferred reports whether fn is a literal that its parent defers.
func (f *File) Deferred(fn Func) bool {
	call, ok := f.Parent(fn.Node).(*ast.CallExpr)
	if !ok || call.Fun != fn.Node {
		return false
	}
	_, ok = f.Parent(call).(*ast.DeferStmt)
	return ok
}
