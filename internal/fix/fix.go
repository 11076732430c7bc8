// Package fix turns findings into text edits.
//
// The evidence of a finding only says where to look. Each rewrite proves from
// the syntax and the types that it keeps its promises, and otherwise declines
// with a reason, which becomes the finding's advice. Rewrites edit text rather
// than print syntax trees, so that comments and layout survive.
package fix

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Package is a first-party package, type-checked with function bodies and
// parsed with comments. Info needs Types, Defs, Uses, Selections, Implicits
// and Scopes.
type Package struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
}

// Env is what a rewrite needs besides the package of its finding.
type Env struct {
	// Module holds the package. See FindModule.
	Module Module
	// ReadFile returns the bytes that were parsed, overlays included.
	ReadFile func(name string) ([]byte, error)
	// PackageOf returns the first-party package that holds a file, or nil. The
	// packages need not share a FileSet or types. A driver that cannot load
	// other packages leaves it nil.
	PackageOf func(file string) *Package
	// EditOthers lets a fix edit the packages that PackageOf returns.
	EditOthers bool
}

// Attach sets Fix or Advice on each of pkg's findings. The edits of a fix are
// sorted and do not overlap. Fixes that need the same import carry identical
// edits for it. Attach changes nothing but findings, and is safe for
// concurrent use.
func Attach(findings []finding.Finding, pkg *Package, env Env) {
}
