package syntax

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// Editor collects the edits of one fix. New text needs no indentation.
type Editor struct {
	edits   []edit
	imports []newImport
	taken   map[string]bool
	err     error

	// Declares is set once the fix declares or moves a variable, after which a
	// second fix of the same function cannot be applied beside it.
	Declares bool
}

type edit struct {
	file     *File
	pos, end token.Pos
	text     string
}

// ReplaceRange replaces the text from pos up to end.
func (e *Editor) ReplaceRange(f *File, pos, end token.Pos, text string) {
	e.edits = append(e.edits, edit{f, pos, end, text})
}

// Replace replaces n.
func (e *Editor) Replace(f *File, n ast.Node, text string) { e.ReplaceRange(f, n.Pos(), n.End(), text) }

// Insert adds text at pos.
func (e *Editor) Insert(f *File, pos token.Pos, text string) { e.ReplaceRange(f, pos, pos, text) }

// Before adds lines above a statement and its comment.
func (e *Editor) Before(f *File, stmt ast.Node, lines string) { e.Insert(f, f.Start(stmt), lines+"\n") }

// After adds lines below a statement.
func (e *Editor) After(f *File, stmt ast.Node, lines string) { e.Insert(f, f.Finish(stmt), "\n"+lines) }

// Prepend adds lines at the start of a block or a case.
func (e *Editor) Prepend(f *File, block ast.Node, lines string) {
	switch block := block.(type) {
	case *ast.BlockStmt:
		e.insertLines(f, f.pastComment(block.Lbrace+1), lines)
	case *ast.CaseClause:
		e.insertLines(f, f.pastComment(block.Colon+1), lines)
	}
}

func (e *Editor) insertLines(f *File, pos token.Pos, lines string) {
	if !f.endsLine(pos) {
		lines += "\n"
	}
	e.Insert(f, pos, "\n"+lines)
}

// Append adds lines at the end of a block or a case.
func (e *Editor) Append(f *File, block ast.Node, lines string) {
	if body := Body(block); len(body) > 0 {
		e.After(f, body[len(body)-1], lines)
	} else if braces, ok := block.(*ast.BlockStmt); ok {
		e.Insert(f, braces.Rbrace, lines+"\n")
	} else {
		e.Prepend(f, block, lines)
	}
}

// Cut removes whole statements with their comments and returns their text.
func (e *Editor) Cut(f *File, stmts ast.Node) string {
	pos, end := f.Start(stmts), f.Finish(stmts)
	text := e.Take(f, pos, end)
	if f.beginsLine(pos) && f.endsLine(end) {
		pos, end = f.tokens.Pos(f.lineStart(f.Offset(pos))), f.tokens.Pos(f.nextLine(f.Offset(end)))
	}
	e.ReplaceRange(f, pos, end, "")
	return text
}

// Take returns the text from pos up to end with the edits made so far in it,
// and forgets those edits. It lets a rewrite edit code and then move it.
func (e *Editor) Take(f *File, pos, end token.Pos) string {
	var inside []edit
	e.edits = slices.DeleteFunc(e.edits, func(ed edit) bool {
		if ed.file != f || ed.pos < pos || ed.end > end {
			return false
		}
		inside = append(inside, ed)
		return true
	})
	text, ok := splice(f, pos, end, inside)
	if !ok {
		e.fail(errOverlap)
	}
	return text
}

// Rename gives v another name in that part of n which lies within limit.
func (e *Editor) Rename(f *File, n ast.Node, v *types.Var, name string, limit ast.Node) {
	for _, id := range f.Refs(n, v) {
		if id.Name != name && Contains(limit, id) {
			e.Replace(f, id, name)
		}
	}
}

// Renamed returns the text of n in which v has another name.
func (f *File) Renamed(n ast.Node, v *types.Var, name string) string {
	var scratch Editor
	scratch.Rename(f, n, v, name, n)
	return scratch.Take(f, n.Pos(), n.End())
}

func splice(f *File, pos, end token.Pos, edits []edit) (text string, ok bool) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(a.end, b.end)) })
	var out strings.Builder
	for _, ed := range slices.Compact(edits) {
		if ed.pos < pos {
			return "", false
		}
		out.WriteString(f.Between(pos, ed.pos))
		out.WriteString(ed.text)
		pos = ed.end
	}
	return out.String() + f.Between(pos, end), true
}

func (e *Editor) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// Fresh returns a name for a new variable that means nothing else in the
// declaration around at: the first of names that is free, or the last one
// with a number.
func (e *Editor) Fresh(f *File, at ast.Node, names ...string) string {
	return e.FreshWithin(f, f.Decl(at), at, names...)
}

// FreshWithin is Fresh for a variable whose scope lies within a node.
func (e *Editor) FreshWithin(f *File, scope, at ast.Node, names ...string) string {
	used := map[string]bool{}
	for id := range All[*ast.Ident](scope) {
		if sel, ok := f.Parent(id).(*ast.SelectorExpr); !ok || sel.Sel != id {
			used[id.Name] = true
		}
	}
	name := firstFree(names, func(name string) bool {
		return !used[name] && !e.taken[name] && f.Lookup(name, at.Pos()) == nil
	})
	if e.taken == nil {
		e.taken = map[string]bool{}
	}
	e.taken[name], e.Declares = true, true
	return name
}

func firstFree(names []string, free func(string) bool) string {
	if i := slices.IndexFunc(names, free); i >= 0 {
		return names[i]
	}
	for n := 2; ; n++ {
		if name := names[len(names)-1] + strconv.Itoa(n); free(name) {
			return name
		}
	}
}

// CanDeclare reports whether name can be declared just before stmt: its scope
// has no such name, and no later code of that scope means an outer one by it.
func (f *File) CanDeclare(stmt ast.Stmt, name string) bool {
	scope := f.Scope(stmt)
	if scope.Lookup(name) != nil {
		return false
	}
	_, after := f.Split(stmt)
	rest := append(Stmts{stmt}, after...).Block()
	switch outer := f.Lookup(name, stmt.Pos()).(type) {
	case nil:
		return true
	case *types.Var:
		for ret := range Own[*ast.ReturnStmt](rest) {
			if len(ret.Results) == 0 && outer.Kind() == types.ResultVar && Declares(f.Func(stmt).Type, outer) {
				return false
			}
		}
		return !f.Mentions(rest, outer)
	}
	return false
}

// Type returns t as the code at the given node can write it.
func (e *Editor) Type(f *File, at ast.Node, t types.Type) string {
	if named, ok := types.Unalias(Deref(t)).(*types.Named); ok && named.Obj().Pkg() != nil {
		if obj := named.Obj(); obj.Pkg().Path() != f.Types.Path() && !obj.Exported() {
			e.fail(errUnnamable)
		} else if obj.Pkg().Path() == f.Types.Path() && f.Lookup(obj.Name(), at.Pos()) != obj {
			e.fail(errUnnamable)
		}
	}
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == f.Types.Path() {
			return ""
		}
		return e.Import(f, at, Import{pkg.Path(), namesFor(pkg)})
	})
}

// Zero returns the zero value of t as an expression.
func (e *Editor) Zero(f *File, at ast.Node, t types.Type) string {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		return "*new(" + e.Type(f, at, t) + ")"
	}
	switch under := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return e.Type(f, at, t) + "{}"
	case *types.Basic:
		switch {
		case under.Info()&types.IsBoolean != 0:
			return "false"
		case under.Info()&types.IsString != 0:
			return `""`
		case under.Info()&types.IsNumeric != 0:
			return "0"
		}
	}
	return "nil"
}
