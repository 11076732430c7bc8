package syntax

import (
	"go/ast"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Claims holds the changes that have been accepted, by the declaration that they edit.
// The edits between declarations are under nil.
type Claims map[ast.Decl][]claim

type claim struct {
	part
	declares bool
}

// Add accepts a change.
func (c Claims) Add(change *Change) {
	for _, p := range change.parts {
		c[p.decl] = append(c[p.decl], claim{p, change.declares})
	}
}

// Clash reports whether applying change blindly beside the accepted ones may go wrong.
func (c Claims) Clash(change *Change) bool {
	return slices.ContainsFunc(change.parts, func(p part) bool {
		clashes := claim{p, change.declares}.clashes
		if p.decl != nil {
			return slices.ContainsFunc(c[p.decl], clashes) || slices.ContainsFunc(c[nil], clashes)
		}
		for _, others := range c {
			if slices.ContainsFunc(others, clashes) {
				return true
			}
		}
		return false
	})
}

func (a claim) clashes(b claim) bool {
	if a.file != b.file || a.whole == b.whole {
		return false
	}
	return a.decl != nil && a.decl == b.decl && (a.declares || b.declares) || slices.ContainsFunc(a.lines, func(x finding.Edit) bool {
		return slices.ContainsFunc(b.lines, func(y finding.Edit) bool { return x.Start <= y.End && y.Start <= x.End })
	})
}
