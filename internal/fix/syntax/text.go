package syntax

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

// Offset returns the byte offset of pos.
func (f *File) Offset(pos token.Pos) int { return f.tokens.Offset(pos) }

// Line returns the line of pos.
func (f *File) Line(pos token.Pos) int { return f.tokens.PositionFor(pos, false).Line }

// Text returns the source of n.
func (f *File) Text(n ast.Node) string { return f.Between(n.Pos(), n.End()) }

// Between returns the source from pos up to end.
func (f *File) Between(pos, end token.Pos) string {
	return string(f.Src[f.Offset(pos):f.Offset(end)])
}

// Comments returns the comments that start from pos up to end.
func (f *File) Comments(pos, end token.Pos) []*ast.CommentGroup {
	return slices.Clone(f.AST.Comments[f.commentsBefore(pos):f.commentsBefore(max(pos, end))])
}

func (f *File) commentsBefore(pos token.Pos) int {
	n, _ := slices.BinarySearchFunc(f.AST.Comments, pos, func(group *ast.CommentGroup, pos token.Pos) int { return cmp.Compare(group.Pos(), pos) })
	return n
}

// Commented reports whether n has a comment in it, above it or on its last line.
func (f *File) Commented(n ast.Node) bool { return len(f.Comments(f.Start(n), f.Finish(n))) > 0 }

// Start returns where n begins, with the comment on the lines just above it.
func (f *File) Start(n ast.Node) token.Pos {
	if before := f.commentsBefore(n.Pos()); before > 0 {
		if group := f.AST.Comments[before-1]; f.Line(group.End()) == f.Line(n.Pos())-1 && f.beginsLine(group.Pos()) && f.beginsLine(n.Pos()) {
			return group.Pos()
		}
	}
	return n.Pos()
}

// Finish returns where n ends, with the comment that follows on its line.
func (f *File) Finish(n ast.Node) token.Pos { return f.pastComment(n.End()) }

func (f *File) pastComment(pos token.Pos) token.Pos {
	line, _, _ := bytes.Cut(f.Src[f.Offset(pos):], []byte("\n"))
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
		return pos + token.Pos(len(bytes.TrimRight(line, "\r")))
	}
	return pos
}

func (f *File) lineStart(offset int) int { return bytes.LastIndexByte(f.Src[:offset], '\n') + 1 }

// nextLine returns the offset of the line after the one that holds offset.
func (f *File) nextLine(offset int) int {
	if i := bytes.IndexByte(f.Src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(f.Src)
}

func (f *File) beginsLine(pos token.Pos) bool {
	offset := f.Offset(pos)
	return len(bytes.TrimSpace(f.Src[f.lineStart(offset):offset])) == 0
}

func (f *File) endsLine(pos token.Pos) bool {
	offset := f.Offset(pos)
	return len(bytes.TrimSpace(f.Src[offset:f.nextLine(offset)])) == 0
}

// mostlyCRLF reports whether a file's lines end in CRLF.
func mostlyCRLF(src []byte) bool {
	return 2*bytes.Count(src, []byte("\r\n")) > bytes.Count(src, []byte("\n"))
}
