package fix

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// takeBaseEarlier moves the copy that a patch is compared with to before the edits.
func takeBaseEarlier(r *rewriter) (string, error) {
	write := r.write()
	if write == nil || write.Verb != "Patch" || !write.InPlace || len(r.finding.Evidence.Edits) == 0 {
		return "", errShape
	}
	f, object := write.File, write.File.Root(write.Object)
	maker, _ := f.Resolve(write.Call.Args[2]).(*ast.CallExpr)
	if maker == nil || len(maker.Args) == 0 {
		return "", errShape
	}
	copied := f.Resolve(maker.Args[0])
	if recv, name := f.Method(copied); name != "DeepCopy" || f.Root(recv) != object {
		return "", errShape
	}
	stmt := f.Stmt(copied)
	first := stmt
	for _, span := range r.finding.Evidence.Edits {
		if file, edit := r.program.At(span); file != f || f.Decl(edit) != f.Decl(stmt) {
			return "", errors.New("the change is made in another function than the patch")
		} else if at := f.Beside(stmt, edit); at == nil {
			return "", errShape
		} else if at.Pos() < first.Pos() {
			first = at
		}
	}
	if first == stmt || !f.Portable(copied, first.Pos()) || f.Assigns(f.Run(first, stmt).Block(), object) ||
		prove.Finds(f, f.Run(first, stmt).Block(), func(q *prove.Request) bool {
			return q.Call != write.Call && q.InPlace && q.File.Root(q.Object) == object
		}) {
		return "", errShape
	}
	const message = "take the patch's base before the change"
	if syntax.Contains(stmt, write.Call) {
		base := r.Fresh(f, stmt, "base", "original")
		r.Before(f, first, base+" := "+f.Text(copied))
		r.Replace(f, copied, base)
		return message, nil
	}
	r.Declares = true
	r.Before(f, first, r.Cut(f, stmt))
	return message, nil
}

// editAfterReset applies the lost edits after the read or write that wipes them.
func editAfterReset(r *rewriter) (string, error) {
	reset := r.reset()
	if reset == nil {
		return "", errShape
	}
	f := reset.File
	target := resetObject(reset)
	if target == nil || f.Root(target) == nil {
		return "", errShape
	}
	object := f.Root(target)
	edits, holder, err := r.lostEdits(reset, object)
	if err != nil {
		return "", err
	}
	if reset.Check() == nil || reset.Check().Else != nil || !prove.Terminates(f, reset.Check().Body) {
		return "", errors.New("the code goes on when the call that resets the object fails")
	}
	if err := prove.Repeatable(f, edits, nil, object); err != nil {
		return "", err
	}
	for _, edit := range edits {
		if len(f.Exits(edit)) > 0 || !f.Portable(edit, reset.Last().End()) || !is[*ast.IfStmt](edit) && declaresAny(f, edit) {
			return "", errors.New("the change cannot be repeated after the reset as it is written")
		}
	}
	if prove.Finds(f, reset.Call, (*prove.Request).Writes) && editsBothHalves(f, edits, object) {
		return "", errors.New("the write stores a part of the change and wipes the rest")
	}
	// The first copy stays if other code can use it before the reset.
	needed := holder != reset.Stmt && !runsAlways(f, reset.Stmt, holder)
	for _, id := range f.Refs(f.Run(edits[0], holder).Block(), object) {
		needed = needed || id.Pos() < reset.Stmt.Pos() && !slices.Contains(edits, f.Beside(holder, id))
	}
	var texts []string
	for _, edit := range edits {
		if needed {
			texts = append(texts, f.Text(edit))
		} else {
			texts = append(texts, r.Cut(f, edit))
		}
	}
	r.After(f, reset.Last(), lines(texts...))
	return "apply the change after the call that resets the object", nil
}

// reset returns the call that wipes the edit, in the function of the finding.
func (r *rewriter) reset() *prove.Site {
	reset := r.site(r.finding.Evidence.Earlier)
	f, at := r.program.At(r.finding.Span)
	if reset == nil || at == nil || reset.File == f && f.Decl(at) == f.Decl(reset.Call) {
		return reset
	}
	for call := range syntax.All[*ast.CallExpr](f.Decl(at)) {
		if f.Callee(call) != nil && prove.Finds(f, call, func(q *prove.Request) bool { return q.Call == reset.Call }) {
			return prove.SiteOf(f, call)
		}
	}
	return nil
}

func resetObject(s *prove.Site) ast.Expr {
	if object := objectOf(s); object != nil {
		return object
	}
	if i := slices.IndexFunc(s.Call.Args, func(arg ast.Expr) bool { return prove.IsObject(s.File.Info.TypeOf(arg)) }); i >= 0 {
		return s.Call.Args[i]
	}
	return nil
}

// lostEdits returns the statements that make the lost edits, and the statement
// of their list that holds the reset.
func (r *rewriter) lostEdits(reset *prove.Site, object *types.Var) (edits syntax.Stmts, holder ast.Stmt, err error) {
	f := reset.File
	spans := r.finding.Evidence.Edits
	for holder = reset.Stmt; holder != nil && len(spans) > 0; holder = f.Stmt(f.Parent(holder)) {
		before, _ := f.Split(holder)
		found := 0
		for _, span := range spans {
			file, edit := r.program.At(span)
			i := slices.IndexFunc(before, func(stmt ast.Stmt) bool { return f.Mentions(stmt, object) && runs(f, stmt, file, edit) })
			if i < 0 {
				continue
			}
			found++
			// The line that makes a map ready belongs to the edit of that map.
			if i > 0 && preparesMap(f, before[i-1], object) && !slices.Contains(edits, before[i-1]) {
				edits = append(edits, before[i-1])
			}
			if !slices.Contains(edits, before[i]) {
				edits = append(edits, before[i])
			}
		}
		if found == len(spans) {
			slices.SortFunc(edits, func(a, b ast.Stmt) int { return int(a.Pos() - b.Pos()) })
			return edits, holder, nil
		}
		if found > 0 {
			break
		}
	}
	return nil, nil, errors.New("the change is not made in one block of the function that resets the object")
}

// runs reports whether stmt holds n, or calls the function that does.
func runs(f *syntax.File, stmt ast.Stmt, file *syntax.File, n ast.Node) bool {
	if file == f && syntax.Contains(stmt, n) {
		return true
	}
	for call := range syntax.All[*ast.CallExpr](stmt) {
		if home, decl := f.Source(f.Callee(call)); decl != nil && home == file && syntax.Contains(decl, n) {
			return true
		}
	}
	return false
}

func preparesMap(f *syntax.File, stmt ast.Stmt, object *types.Var) bool {
	branch, ok := stmt.(*ast.IfStmt)
	if !ok || len(branch.Body.List) != 1 {
		return false
	}
	assign, ok := branch.Body.List[0].(*ast.AssignStmt)
	return ok && f.Root(assign.Lhs[0]) == object && f.Text(branch.Cond) == f.Text(assign.Lhs[0])+" == nil"
}

func declaresAny(f *syntax.File, stmt ast.Stmt) bool {
	return slices.ContainsFunc(f.Locals(stmt), func(v *types.Var) bool { return v.Parent() == f.Scope(stmt) && syntax.Declares(stmt, v) })
}

// runsAlways reports whether no branch lies between holder and stmt within it.
func runsAlways(f *syntax.File, stmt, holder ast.Stmt) bool {
	for stmt != holder {
		outer := f.Stmt(f.Parent(stmt))
		if f.Func(stmt).Node == f.Func(outer).Node && syntax.LoopBody(outer) == nil {
			return false
		}
		stmt = outer
	}
	return true
}

// editsBothHalves reports whether the statements, or the functions that they
// call, may change both the status of an object and its other fields.
func editsBothHalves(f *syntax.File, edits syntax.Stmts, object *types.Var) bool {
	halves := map[bool]bool{}
	scan := func(f *syntax.File, n ast.Node) {
		for sel := range syntax.All[*ast.SelectorExpr](n) {
			assign, _ := f.Stmt(sel).(*ast.AssignStmt)
			address, _ := syntax.Enclosing[*ast.UnaryExpr](f, sel)
			changed := assign != nil && sel.Pos() < assign.TokPos || address != nil || strings.HasPrefix(sel.Sel.Name, "Set")
			if changed && syntax.TypeName(f.Info.TypeOf(sel.X)) == syntax.TypeName(object.Type()) {
				halves[sel.Sel.Name == "Status"] = true
			}
		}
	}
	scan(f, edits.Block())
	for call := range syntax.All[*ast.CallExpr](edits.Block()) {
		if home, decl := f.Source(f.Callee(call)); decl != nil {
			scan(home, decl)
		} else if strings.HasSuffix(f.Called(call), "Finalizer") {
			halves[false] = true
		}
	}
	return len(halves) == 2
}
