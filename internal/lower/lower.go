// Package lower translates type-checked source into package ir.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/conflictlint/conflictlint/internal/ir"
)

// Package lowers one package that type-checks. info needs every map that go/ssa
// does, and files need their comments.
func Package(fset *token.FileSet, files []*ast.File, pkg *types.Package, info *types.Info) *ir.Package {
	return &ir.Package{Path: pkg.Path()}
}
