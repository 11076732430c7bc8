package analyzer

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
)

// newPass returns a pass on two small files, and what it has reported.
func newPass(t *testing.T) (*analysis.Pass, *[]analysis.Diagnostic) {
	fset, reported := token.NewFileSet(), new([]analysis.Diagnostic)
	const src = "package p\r\n\r\nfunc f() {}\r\n"
	return &analysis.Pass{
		Fset:     fset,
		Files:    []*ast.File{parse(t, fset, "/p/a.go", src), parse(t, fset, "/p/b.go", src)},
		Pkg:      types.NewPackage("example.com/p", "p"),
		ReadFile: func(string) ([]byte, error) { return []byte(src), nil },
		Report:   func(d analysis.Diagnostic) { *reported = append(*reported, d) },
	}, reported
}

func TestPositionsPrintAsTheirSpan(t *testing.T) {
	pass, _ := newPass(t)
	for _, span := range []finding.Span{
		{File: "/p/a.go", Line: 3, Col: 6, EndLine: 3, EndCol: 12},
		{File: "/p/a.go", Line: 90, Col: 1, EndLine: 91, EndCol: 2},
		{File: "/imported/c.go", Line: 40, Col: 2, EndLine: 42, EndCol: 7},
	} {
		pos, end := newOutput(pass, false).positions(span)
		got := fmt.Sprint(pass.Fset.Position(pos), pass.Fset.Position(end))
		if want := fmt.Sprintf("%s %s:%d:%d", span, span.File, span.EndLine, span.EndCol); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFixesAreOfferedWhole(t *testing.T) {
	sharedImport := finding.Edit{File: "/p/a.go", Start: 0, End: 9, Text: "import"}
	var findings []finding.Finding
	for _, edits := range [][]finding.Edit{
		{sharedImport, {File: "/p/a.go", Start: 13, End: 17}},
		{sharedImport, {File: "/p/a.go", Start: 17, End: 19}},
		{sharedImport, {File: "/p/a.go", Start: 15, End: 16}}, // overlaps the first
		{sharedImport, {File: "/p/b.go", Start: 13, End: 17}},
		{sharedImport, {File: "/imported/c.go", Start: 1, End: 2}},
	} {
		findings = append(findings, finding.Finding{Span: finding.Span{File: "/p/a.go", Line: 3, Col: 1}, Fix: &finding.Fix{Edits: edits}})
	}
	for flat, want := range map[bool][]int{false: {1, 1, 1, 1, 0}, true: {1, 1, 0, 0, 0}} {
		pass, reported := newPass(t)
		newOutput(pass, flat).findings(findings)
		var got []int
		for _, d := range *reported {
			got = append(got, len(d.SuggestedFixes))
		}
		if !slices.Equal(got, want) {
			t.Errorf("flat=%v: got %v fixes, want %v", flat, got, want)
		}
	}
}

func TestProblemNamesItsFunction(t *testing.T) {
	pass, reported := newPass(t)
	newOutput(pass, false).problem(finding.Problem{
		Span: finding.Span{File: "/p/b.go", Line: 3, Col: 6}, Function: "Server.Start", Message: "too large",
	})
	d := (*reported)[0]
	got := fmt.Sprint(pass.Fset.Position(d.Pos), ": ", d.Message)
	if want := "/p/b.go:3:6: Server.Start was not analysed in full: too large"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestImportThatFailedIsNotTakenForClean(t *testing.T) {
	failure := guard(func() error { panic("out of range") })
	pass, reported := newPass(t)
	pass.ResultOf = map[*analysis.Analyzer]any{lowering: &lowered{
		files:   []string{"/p/a.go"},
		own:     unit{Path: "example.com/p", IR: ir.Encode(&ir.Package{Path: "example.com/p"})},
		imports: []unit{{Path: "example.com/broken", Failure: failure.Error()}},
	}}
	if _, err := new(reporter).run(pass); err != nil {
		t.Fatal(err)
	}
	if len(*reported) != 1 || !strings.Contains((*reported)[0].Message, "example.com/broken: internal error: out of range") {
		t.Errorf("got %+v", *reported)
	}
}
