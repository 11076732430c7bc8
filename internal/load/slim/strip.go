// Package slim reduces Go source to the declarations that an importer can see.
//
// Parsing and type-checking are paid by the token, and most tokens of a
// dependency are in bodies, tables and private helpers. Strip drops the first
// two before the parser sees them. Prune drops the rest, and with it most
// imports, so that about half of a dependency tree is never opened.
package slim

import "bytes"

// Strip returns src without comments and blank space, and with nothing between
// the braces of function bodies and composite literals. Every declaration keeps
// its type. Positions are not kept, so two files that differ only in what was
// dropped give the same bytes.
func Strip(src []byte) []byte {
	out := make([]byte, 0, len(src)/8+64)
	depth := 0
	countedAt := -1 // depth of a "[...]" whose literal is still to come
	for i := 0; i < len(src); {
		end := i + 1
		switch c := src[i]; c {
		case ' ', '\t', '\r', '\n':
			out = appendSpace(out, c == '\n')
		case '/':
			if end = skipComment(src, i); end == i+1 {
				out = append(out, c)
			} else {
				out = appendSpace(out, bytes.IndexByte(src[i:end], '\n') >= 0)
			}
		case '"', '\'', '`':
			end = skipQuoted(src, i)
			out = append(out, src[i:end]...)
		case '{':
			if endsInWord(out, "struct") || endsInWord(out, "interface") {
				depth++
				out = append(out, c)
				break
			}
			var closed bool
			if end, closed = skipBraces(src, i); closed && countedAt < 0 {
				out = append(out, "{}"...)
				break
			}
			// The elements of a [...]T decide its type.
			out = append(out, src[i:end]...)
			if depth <= countedAt {
				countedAt = -1
			}
		case '(', '[':
			depth++
			out = append(out, c)
		case ')', ']', '}':
			depth--
			if c == ']' && countedAt < 0 && bytes.HasSuffix(trimSpace(out), []byte("...")) {
				countedAt = depth
			}
			out = append(out, c)
		default:
			for end < len(src) && isWordByte(src[end]) {
				end++
			}
			out = append(out, src[i:end]...)
		}
		i = end
	}
	return out
}

// appendSpace keeps one byte for a run of blank space. A line break wins,
// because it may end a statement.
func appendSpace(out []byte, lineBreak bool) []byte {
	last := len(out) - 1
	switch {
	case last < 0 || out[last] == '\n':
		return out
	case lineBreak:
		return append(trimSpace(out), '\n')
	case out[last] == ' ':
		return out
	}
	return append(out, ' ')
}

func trimSpace(out []byte) []byte {
	if n := len(out); n > 0 && (out[n-1] == ' ' || out[n-1] == '\n') {
		return out[:n-1]
	}
	return out
}

func endsInWord(out []byte, word string) bool {
	rest, ok := bytes.CutSuffix(trimSpace(out), []byte(word))
	return ok && (len(rest) == 0 || !isWordByte(rest[len(rest)-1]))
}

func isWordByte(c byte) bool {
	return c-'a' < 26 || c-'A' < 26 || c-'0' < 10 || c == '_' || c >= 0x80
}

// skipComment returns the end of the comment at the slash src[i], or i+1 if no
// whole comment starts there. The line break after a comment is not part of it.
func skipComment(src []byte, i int) int {
	switch rest := src[i+1:]; {
	case len(rest) == 0:
	case rest[0] == '/':
		if n := bytes.IndexByte(rest, '\n'); n >= 0 {
			return i + 1 + n
		}
		return len(src)
	case rest[0] == '*':
		if n := bytes.Index(rest[1:], []byte("*/")); n >= 0 {
			return i + n + len("/**/")
		}
	}
	return i + 1
}

// skipQuoted returns the end of the string or rune that starts at src[i].
func skipQuoted(src []byte, i int) int {
	quote := src[i]
	for i++; i < len(src); i++ {
		switch c := src[i]; {
		case c == quote, c == '\n' && quote != '`':
			return i + 1
		case c == '\\' && quote != '`':
			i++
		}
	}
	return len(src)
}

// skipBraces returns the end of the braces that open at src[i].
func skipBraces(src []byte, i int) (end int, closed bool) {
	for depth := 0; i < len(src); {
		switch src[i] {
		case '/':
			i = skipComment(src, i)
			continue
		case '"', '\'', '`':
			i = skipQuoted(src, i)
			continue
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
		i++
	}
	return len(src), false
}
