package fix

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// TestEvidenceIsNotTrusted hands every rule a finding about correct code.
func TestEvidenceIsNotTrusted(t *testing.T) {
	const src = `package p

type Object struct{ ResourceVersion string }

func (o *Object) GetResourceVersion() string { return o.ResourceVersion }

var save func(*Object) (*Object, error)

func saveAll(objects []*Object) error {
	for _, object := range objects {
		if _, err := save(object); err != nil {
			return err
		}
	}
	return nil
}
`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "/p.go", src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pkg := &Package{Fset: fset, Files: []*ast.File{file}, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Implicits: map[ast.Node]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
	}}
	if pkg.Types, err = new(types.Config).Check("p", fset, pkg.Files, pkg.Info); err != nil {
		t.Fatal(err)
	}
	var at finding.Span
	for call := range syntax.All[*ast.CallExpr](file) {
		start, end := fset.Position(call.Pos()), fset.Position(call.End())
		at = finding.Span{File: "/p.go", Line: start.Line, Col: start.Column, EndLine: end.Line, EndCol: end.Column}
	}
	spans := []finding.Span{at}
	for _, evidence := range []finding.Evidence{{}, {Calls: spans, Reads: spans, Edits: spans, Test: at, Mask: at, Sink: at, Earlier: at}} {
		for rule := range rules {
			findings := []finding.Finding{{Rule: rule, Span: at, Write: finding.Call{Span: at}, Evidence: evidence}}
			Attach(findings, pkg, Env{ReadFile: func(string) ([]byte, error) { return []byte(src), nil }})
			if got := findings[0]; got.Fix != nil || got.Advice == "" || strings.Contains(got.Advice, errInternal.Error()) {
				t.Errorf("%s: got fix %v and advice %q", rule, got.Fix, got.Advice)
			}
		}
	}
}
