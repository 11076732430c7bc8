// Package ignore reads the comments that hide findings. It works from a file's
// text and returns plain data, because a comment may stand at a write in another
// package, whose syntax tree no driver holds.
package ignore

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Comment is one comment that is addressed to conflictlint.
type Comment struct {
	Span finding.Span
	// From and To are the first and the last line that it covers.
	From, To int
	// Rules are the ids of the rules that it hides.
	Rules []string
	// Foreign marks //nolint and //lint:ignore, which other drivers apply themselves.
	Foreign bool
	// AllRules is set for a foreign comment that names conflictlint itself.
	AllRules bool
	// Mistakes say what is wrong with it.
	Mistakes []string
	// InGenerated is set when its file is generated.
	InGenerated bool
}

// Hides reports whether c hides the rule on a line of its file.
func (c Comment) Hides(rule string, line int) bool {
	return c.From <= line && line <= c.To && (c.AllRules || slices.Contains(c.Rules, rule))
}

// Parse returns the ignore comments in the text of a Go file, in their order.
// A file with syntax errors gives those that can still be read.
func Parse(filename string, src []byte) []Comment {
	if !mayHoldComment(src) {
		return nil
	}
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, filename, src, parser.ParseComments|parser.SkipObjectResolution)
	if file == nil || !file.Package.IsValid() {
		return nil
	}
	var comments []Comment
	var lines *layout
	generated := ast.IsGenerated(file)
	for _, group := range file.Comments {
		for _, raw := range group.List {
			for _, found := range parseText(raw.Text) {
				if lines == nil {
					lines = newLayout(fset.File(file.Package), file)
				}
				comment := found.Comment
				comment.Span, comment.InGenerated = lines.span(raw), generated
				lines.place(&comment, group, found.wholeFile)
				comments = append(comments, comment)
			}
		}
	}
	return comments
}

// mayHoldComment spares nearly every file from being parsed.
func mayHoldComment(src []byte) bool {
	for line := range bytes.Lines(src) {
		slash := bytes.IndexByte(line, '/')
		if slash >= 0 && bytes.IndexByte(line[slash:], ':') >= 0 && bytes.Contains(bytes.ToLower(line[slash:]), []byte("lint")) {
			return true
		}
	}
	return false
}
