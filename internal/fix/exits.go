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

var errExits = errors.New("the code between the read and the write ends in too many ways")

// move is statements on their way into the closure of a retry. Their returns
// and jumps cannot leave the function from there, so the code after the retry
// finishes each.
type move struct {
	*rewriter
	f     *syntax.File
	stmts syntax.Stmts

	// leave writes the closure's statement that ends the retry with an error, or "nil".
	leave func(err string) string
	// failure is the results before the error with which the code after the
	// retry returns the retry's error. It counts if direct is set.
	failure string
	direct  bool
	// ending is the exit that follows anyway when the retry succeeds.
	ending string

	early, earlyFlag    string // the one other exit, and the flag that asks for it
	carried, carriedErr string // the results of the failures that are not direct, and their variable
	// outside are the moved nodes that end up after the retry.
	outside []ast.Node
}

func plainReturn(err string) string { return "return " + err }

// results splits a return into the text before its error, and the error. The
// error is nil for a bare return.
func results(f *syntax.File, ret *ast.ReturnStmt) (prefix string, err ast.Expr) {
	if len(ret.Results) > 0 {
		err = ret.Results[len(ret.Results)-1]
		return f.Between(ret.Results[0].Pos(), err.Pos()), err
	}
	all := slices.Collect(f.Func(ret).Sig.Results().Variables())
	for _, v := range all[:len(all)-1] {
		prefix += v.Name() + ", "
	}
	return prefix, nil
}

// endingOf returns the exit in which a path ends without doing anything first.
func endingOf(path prove.Path) string {
	switch {
	case len(path.Steps) > 0:
	case path.End == prove.Repeats && (path.Last == nil || path.File.Text(path.Last) == "continue"):
		return "continue"
	case path.End == prove.FallsOff:
		return "return"
	case path.ReturnsIt() && path.Error() != nil:
		prefix, _ := results(path.File, path.Return())
		return "return " + prefix + "nil"
	case path.End == prove.Returns:
		return path.File.Text(path.Last)
	}
	return ""
}

// exit rewrites one return or jump that leaves the moved statements.
func (m *move) exit(stmt ast.Stmt) error {
	f := m.f
	ret, ok := stmt.(*ast.ReturnStmt)
	if !ok || f.Func(stmt).ErrorResult() == nil {
		if jump, ok := stmt.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			return errExits
		}
		m.outside = append(m.outside, stmt)
		return m.succeed(stmt, f.Text(stmt), "nil")
	}
	if n := len(ret.Results); n > 0 && n != f.Func(ret).Sig.Results().Len() {
		return errExits
	}
	prefix, err := results(f, ret)
	for _, result := range ret.Results[:max(len(ret.Results)-1, 0)] {
		m.outside = append(m.outside, result)
	}
	if f.IsNil(err) {
		return m.succeed(ret, f.Text(ret), "nil")
	}
	named := f.Func(ret).ErrorResult()
	text, failed := named.Name(), err == nil && prove.Failed(f, ret, named)
	if err != nil {
		text, failed = m.Take(f, err.Pos(), err.End()), prove.NonNil(f, err)
	} else if text == "_" {
		return errExits
	}
	if m.direct && prefix == m.failure {
		if !failed {
			return m.succeed(ret, "return "+prefix+"nil", text)
		}
		m.Replace(f, ret, m.leave(text))
		return nil
	}
	if !failed && m.ending != "return "+prefix+"nil" || m.carriedErr != "" && prefix != m.carried {
		return errExits
	}
	if m.carriedErr == "" {
		m.carried, m.carriedErr = prefix, m.Fresh(f, ret, "readErr")
	}
	m.Replace(f, ret, m.carriedErr+" = "+text+"\n"+m.leave(m.carriedErr))
	return nil
}

// succeed rewrites an exit after which the function is to leave by then.
func (m *move) succeed(stmt ast.Stmt, then, err string) error {
	if then == m.ending {
		m.Replace(m.f, stmt, m.leave(err))
		return nil
	}
	if m.early == "" {
		m.early, m.earlyFlag = then, m.Fresh(m.f, stmt, "skipped", "done")
	}
	if then != m.early {
		return errExits
	}
	m.Replace(m.f, stmt, m.earlyFlag+" = true\n"+m.leave(err))
	return nil
}

// flags returns the declarations that the exits need.
func (m *move) flags() string {
	var carried, early string
	if m.carriedErr != "" {
		carried = "var " + m.carriedErr + " error"
	}
	if m.early != "" {
		early = m.earlyFlag + " := false"
	}
	return lines(carried, early)
}

// resets returns the statements that clear the flags of an earlier attempt.
func (m *move) resets() string {
	return strings.NewReplacer("var ", "", " error", " = nil", ":=", "=").Replace(m.flags())
}

// carriedExit returns what must run after the retry and before the test of its error.
func (m *move) carriedExit() string {
	if m.carriedErr == "" {
		return ""
	}
	return ifThen(m.carriedErr+" != nil", "return "+m.carried+m.carriedErr)
}

// earlyExit returns what must run after the retry, once it has succeeded.
func (m *move) earlyExit() string {
	if m.early == "" {
		return ""
	}
	return ifThen(m.earlyFlag, m.early)
}

// neededOutside reports whether code that does not move uses v.
func (m *move) neededOutside(v *types.Var, stays func(*ast.Ident) bool) bool {
	return slices.ContainsFunc(m.f.Refs(m.f.Decl(m.stmts[0]), v), func(id *ast.Ident) bool {
		return stays(id) || slices.ContainsFunc(m.outside, func(n ast.Node) bool { return syntax.Contains(n, id) })
	})
}

// hoist returns the declarations of those variables of the moved statements
// that are needed outside, and turns their := into =. The closure keeps an
// error variable named err of its own; declared says that it has one already.
func (m *move) hoist(stays func(*ast.Ident) bool, err string, declared bool) (string, error) {
	f := m.f
	scope := f.Scope(m.stmts[0])
	for _, n := range m.outside {
		for _, v := range f.Locals(n) {
			if syntax.Declares(m.stmts, v) && !syntax.Declares(n, v) && v.Parent() != scope && v.Name() != err {
				return "", errExits
			}
		}
	}
	var hoisted []string
	shared := map[*types.Var]bool{}
	for _, stmt := range m.stmts {
		assign, _ := stmt.(*ast.AssignStmt)
		for _, v := range f.Locals(stmt) {
			if v.Parent() != scope || !syntax.Declares(stmt, v) || v.Name() == err || !m.neededOutside(v, stays) {
				continue
			}
			if outer, ok := f.Lookup(v.Name(), m.stmts.Pos()).(*types.Var); assign == nil || ok && f.Mentions(m.stmts.Block(), outer) {
				return "", errors.New(v.Name() + " cannot be declared before the retry")
			}
			shared[v] = true
			hoisted = append(hoisted, "var "+v.Name()+" "+m.Type(f, m.stmts[0], v.Type()))
		}
		if assign != nil && assign.Tok == token.DEFINE {
			declared = m.redeclare(assign, shared, err, declared)
		}
	}
	m.Declares = true
	return strings.Join(hoisted, "\n"), nil
}

// redeclare makes a := assign to the variables outside the closure, and reports
// whether the closure has declared err by then.
func (m *move) redeclare(assign *ast.AssignStmt, shared map[*types.Var]bool, err string, declared bool) bool {
	f := m.f
	var own []*types.Var
	outer, hasErr := false, false
	for _, target := range assign.Lhs {
		switch v := f.Var(target); {
		case v == nil:
		case v.Name() == err:
			if hasErr = true; !declared {
				own = append(own, v)
			}
		case shared[v] || !syntax.Declares(m.stmts, v):
			outer = true
		case syntax.Declares(assign, v):
			own = append(own, v)
		}
	}
	if outer || len(own) == 0 {
		for _, v := range own {
			m.Insert(f, assign.Pos(), "var "+v.Name()+" "+m.Type(f, assign, v.Type())+"\n")
		}
		m.assignInstead(f, assign)
	}
	return declared || hasErr
}

// assignInstead turns := into =.
func (r *rewriter) assignInstead(f *syntax.File, assign *ast.AssignStmt) {
	r.ReplaceRange(f, assign.TokPos, assign.TokPos+token.Pos(len(":=")), "=")
}
