package analyzer

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// notAnalysed is the category of a diagnostic that stands for an error.
const notAnalysed = "not-analysed"

// output turns plain data into the diagnostics of one pass.
type output struct {
	pass  *analysis.Pass
	flat  bool
	files map[string]*token.File
	// offered are the edits of the fixes so far.
	offered []finding.Edit
}

func newOutput(pass *analysis.Pass, flat bool) *output {
	o := &output{pass: pass, flat: flat, files: map[string]*token.File{}}
	for _, syntax := range pass.Files {
		file := pass.Fset.File(syntax.Package)
		o.files[file.Name()] = file
	}
	return o
}

func (o *output) findings(findings []finding.Finding) {
	for _, found := range findings {
		d := analysis.Diagnostic{
			Category:       found.Rule,
			Message:        fmt.Sprintf("%s (%s)", found.Message, found.Rule),
			SuggestedFixes: o.fixes(found),
		}
		d.Pos, d.End = o.positions(found.Span)
		if o.flat {
			if found.Advice != "" {
				d.Message += ": " + found.Advice
			}
		} else {
			d.Related = o.related(found)
		}
		o.report(d)
	}
}

func (o *output) related(found finding.Finding) []analysis.RelatedInformation {
	notes := found.Related
	if found.Advice != "" {
		notes = append(slices.Clip(notes), finding.Note{Span: found.Span, Message: found.Advice})
	}
	var related []analysis.RelatedInformation
	for _, note := range notes {
		if note.Span.Valid() {
			pos, end := o.positions(note.Span)
			related = append(related, analysis.RelatedInformation{Pos: pos, End: end, Message: note.Message})
		}
	}
	return related
}

// fixes offers a fix whole or not at all.
func (o *output) fixes(found finding.Finding) []analysis.SuggestedFix {
	if found.Fix == nil || found.InGenerated {
		return nil
	}
	suggested := analysis.SuggestedFix{Message: found.Fix.Message}
	for _, edit := range found.Fix.Edits {
		file := o.files[edit.File]
		if file == nil || edit.End > file.Size() {
			return nil
		}
		// A flat driver applies only the edits in the finding's own file.
		if o.flat && (edit.File != found.Span.File || o.collides(edit)) {
			return nil
		}
		suggested.TextEdits = append(suggested.TextEdits,
			analysis.TextEdit{Pos: file.Pos(edit.Start), End: file.Pos(edit.End), NewText: []byte(edit.Text)})
	}
	o.offered = append(o.offered, found.Fix.Edits...)
	return []analysis.SuggestedFix{suggested}
}

// collides lets identical edits pass, since drivers merge them.
func (o *output) collides(edit finding.Edit) bool {
	return slices.ContainsFunc(o.offered, func(other finding.Edit) bool {
		return other != edit && other.File == edit.File && other.Start < edit.End && edit.Start < other.End
	})
}

func (o *output) problem(problem finding.Problem) {
	d := analysis.Diagnostic{
		Pos:      o.packageClause(),
		Category: notAnalysed,
		Message:  fmt.Sprintf("%s was not analysed in full: %s", problem.Function, problem.Message),
	}
	if o.files[problem.Span.File] != nil {
		d.Pos, d.End = o.positions(problem.Span)
	}
	o.report(d)
}

func (o *output) failure(err error) {
	o.report(analysis.Diagnostic{
		Pos:      o.packageClause(),
		Category: notAnalysed,
		Message:  "the package was not analysed: " + strings.ReplaceAll(err.Error(), "\n", "; "),
	})
}

// packageClause avoids generated files, where drivers hide diagnostics.
func (o *output) packageClause() token.Pos {
	handwritten := slices.IndexFunc(o.pass.Files, func(file *ast.File) bool { return !ast.IsGenerated(file) })
	return o.pass.Files[max(handwritten, 0)].Package
}

func (o *output) report(d analysis.Diagnostic) {
	// staticcheck silently drops a diagnostic whose category names no analyzer.
	if calledByStaticcheck() {
		d.Category = ""
	}
	o.pass.Report(d)
}

// positions finds a span in the package's files. A span elsewhere, in an
// imported package or the original of a cgo file, gets a stand-in file of two
// positions that print as its start and end.
func (o *output) positions(span finding.Span) (pos, end token.Pos) {
	if span.EndLine == 0 {
		span.EndLine, span.EndCol = span.Line, span.Col
	}
	if file := o.files[span.File]; file != nil && span.Valid() && span.EndLine <= file.LineCount() {
		at := func(line, col int) token.Pos { return file.Pos(file.Offset(file.LineStart(line)) + col - 1) }
		return at(span.Line, span.Col), at(span.EndLine, span.EndCol)
	}
	standIn := o.pass.Fset.AddFile(span.File, -1, 2)
	standIn.AddLineColumnInfo(0, span.File, span.Line, span.Col)
	standIn.AddLineColumnInfo(1, span.File, span.EndLine, span.EndCol)
	return standIn.Pos(0), standIn.Pos(1)
}
