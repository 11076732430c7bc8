// Package source gives the text at a finding's place. Findings hold positions
// only, and during -fix the text at those positions is not yet on disk.
package source

import (
	"bytes"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Files reads Go files, each once. A file that cannot be read counts as empty.
// It is not safe for concurrent use.
type Files struct {
	overlay map[string][]byte
	indexed map[string]indexed
}

type indexed struct {
	text   []byte
	starts []int // the offset of each line
}

// New returns Files that prefer the overlay, which may be nil, to the disk.
func New(overlay map[string][]byte) *Files {
	return &Files{overlay: overlay, indexed: map[string]indexed{}}
}

// ReadFile returns a file's text without keeping it.
func (f *Files) ReadFile(name string) ([]byte, error) {
	if text, ok := f.overlay[name]; ok {
		return text, nil
	}
	return os.ReadFile(name)
}

func (f *Files) index(name string) indexed {
	file, ok := f.indexed[name]
	if !ok {
		file.text, _ = f.ReadFile(name)
		file.starts = []int{0}
		for offset, b := range file.text {
			if b == '\n' {
				file.starts = append(file.starts, offset+1)
			}
		}
		f.indexed[name] = file
	}
	return file
}

func (file indexed) offset(line, col int) int {
	if line < 1 || line > len(file.starts) {
		return len(file.text)
	}
	return min(file.starts[line-1]+max(col, 1)-1, len(file.text))
}

// Line returns a line without its line end.
func (f *Files) Line(name string, number int) string {
	file := f.index(name)
	return string(bytes.TrimRight(file.text[file.offset(number, 1):file.offset(number+1, 1)], "\r\n"))
}

// Span turns the byte offsets of an edit into lines and columns.
func (f *Files) Span(edit finding.Edit) finding.Span {
	starts := f.index(edit.File).starts
	position := func(offset int) (line, col int) {
		line, _ = slices.BinarySearch(starts, max(offset, 0)+1)
		return line, offset - starts[line-1] + 1
	}
	span := finding.Span{File: edit.File}
	span.Line, span.Col = position(edit.Start)
	span.EndLine, span.EndCol = position(edit.End)
	return span
}

// Code returns the code in a span on one line, in a form that no reformatting
// changes. What stands between braces is left out, so that an edit within a
// closure or a literal does not change it either.
func (f *Files) Code(span finding.Span) string {
	if !span.Valid() {
		return ""
	}
	file := f.index(span.File)
	start := file.offset(span.Line, span.Col)
	end := file.offset(span.Line+1, 1)
	if span.EndLine > 0 {
		end = file.offset(span.EndLine, span.EndCol)
	}
	return outline(file.text[start:max(start, end)])
}

func outline(code []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	var out []byte
	depth, afterWord := 0, false
	for {
		_, tok, text := s.Scan()
		switch {
		case tok == token.EOF:
			return strings.ToValidUTF8(strings.TrimSpace(string(out)), "?")
		case tok == token.LBRACE:
			if depth++; depth == 1 {
				out = append(out, "{...}"...)
			}
		case tok == token.RBRACE:
			depth = max(depth-1, 0)
		case depth > 0 || tok == token.SEMICOLON:
		case tok == token.COMMA:
			out = append(out, ", "...)
		case tok == token.RPAREN || tok == token.RBRACK:
			out = append(bytes.TrimSuffix(out, []byte(", ")), tok.String()...)
		case tok.IsOperator():
			out = append(out, tok.String()...)
		default:
			if afterWord {
				out = append(out, ' ')
			}
			out = append(out, text...)
		}
		afterWord = !tok.IsOperator() || tok == token.SEMICOLON && afterWord
	}
}
