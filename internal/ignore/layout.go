package ignore

import (
	"go/ast"
	"go/token"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// layout knows where the code of a file starts and ends, by line.
type layout struct {
	file *token.File
	// lastLine maps a line to the end of the longest code that starts on it.
	lastLine map[int]int
	// firstLine maps a line to the start of the call or simple statement that ends on it.
	firstLine   map[int]int
	hasCode     map[int]bool
	packageLine int
}

func newLayout(file *token.File, syntax *ast.File) *layout {
	l := &layout{file: file, lastLine: map[int]int{}, firstLine: map[int]int{}, hasCode: map[int]bool{}}
	l.packageLine = l.line(syntax.Package)
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch node.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.File:
			return true
		}
		if !node.Pos().IsValid() || node.End() <= node.Pos() {
			return true
		}
		first, last := l.line(node.Pos()), l.line(node.End()-1)
		l.hasCode[first], l.hasCode[last] = true, true
		l.lastLine[first] = max(l.lastLine[first], last)
		switch node.(type) {
		case *ast.CallExpr, *ast.AssignStmt, *ast.ReturnStmt:
			if _, known := l.firstLine[last]; !known {
				l.firstLine[last] = first
			}
		}
		return true
	})
	return l
}

func (l *layout) line(pos token.Pos) int { return l.file.PositionFor(pos, false).Line }

func (l *layout) span(node ast.Node) finding.Span {
	start, end := l.file.PositionFor(node.Pos(), false), l.file.PositionFor(node.End(), false)
	return finding.Span{File: start.Filename, Line: start.Line, Col: start.Column, EndLine: end.Line, EndCol: end.Column}
}

// place sets the lines that a comment of the group covers.
func (l *layout) place(comment *Comment, group *ast.CommentGroup, wholeFile bool) {
	line := comment.Span.Line
	switch {
	case wholeFile || comment.Foreign && line <= l.packageLine:
		comment.From, comment.To = 1, l.file.LineCount()
	case line <= l.packageLine:
		comment.Rules = nil
		comment.Mistakes = append(comment.Mistakes, `the ignore comment cannot cover a whole file; list the file under "exclude" in .conflictlint.yaml`)
	case l.hasCode[line]:
		comment.From, comment.To = line, max(line, l.lastLine[line])
		if first, ends := l.firstLine[line]; ends {
			comment.From = first
		}
	default:
		next := l.line(group.End())
		for next < l.file.LineCount() && !l.hasCode[next] {
			next++
		}
		comment.From, comment.To = next, max(next, l.lastLine[next])
	}
}
