package syntax

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// A census of a file's names is taken once, so that a fix costs no more in a long file than in a short one.
type census struct {
	// declared holds the names that the file declares in any scope.
	declared map[string]bool
	// qualifiers counts the uses of each import, by its name.
	qualifiers map[string]int
}

func (f *File) census() *census {
	if f.names == nil {
		f.names = &census{map[string]bool{}, map[string]int{}}
		for id := range All[*ast.Ident](f.AST) {
			if obj := f.Info.Defs[id]; obj != nil && obj.Parent() != nil {
				f.names.declared[id.Name] = true
			}
			if _, ok := f.Info.Uses[id].(*types.PkgName); ok {
				f.names.qualifiers[id.Name]++
			}
		}
	}
	return f.names
}

// qualifiersGained returns how much more often each name stands before a dot after the edits.
// It parses only the declarations that they touch.
func (f *File) qualifiersGained(edits []finding.Edit) (map[string]int, error) {
	gained := map[string]int{}
	count := func(tree ast.Node, step int) {
		for sel := range All[*ast.SelectorExpr](tree) {
			if id, ok := sel.X.(*ast.Ident); ok {
				gained[id.Name] += step
			}
		}
	}
	var cuts []finding.Edit
	decls, next := f.AST.Decls, 0
	cutUpTo := func(end int) {
		if next < end {
			cuts = append(cuts, finding.Edit{File: f.Name, Start: f.Offset(decls[next].Pos()), End: f.Offset(decls[end-1].End())})
			next = end
		}
	}
	for _, edit := range Sorted(edits) {
		cutUpTo(f.declFrom(f.tokens.Pos(edit.Start)))
		for ; next < len(decls) && f.Offset(decls[next].Pos()) <= edit.End; next++ {
			count(decls[next], -1)
		}
	}
	cutUpTo(len(decls))
	excerpt, err := Apply(f.Src, slices.Concat(edits, cuts))
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), f.Name, excerpt, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("the rewrite does not parse: %w", err)
	}
	count(file, 1)
	return gained, nil
}
