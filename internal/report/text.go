package report

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/conflictlint/conflictlint/internal/finding"
)

type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "1;33"
	cyan   style = "36"
)

// longestExcerpt keeps a generated line from filling the screen.
const longestExcerpt = 400

func (p *Printer) paint(s style, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (p *Printer) text(findings []finding.Finding) []byte {
	var out bytes.Buffer
	for _, found := range findings {
		accent := red
		if found.Tier == finding.Strict {
			accent = yellow
		}
		fmt.Fprintf(&out, "%s %s %s\n", p.paint(bold, p.Place(found.Span)+":"), Plain(found.Message), p.paint(accent, "("+found.Rule+")"))
		if p.Excerpt {
			p.excerpt(&out, found.Span, accent)
		}
		for _, note := range found.Related {
			fmt.Fprintf(&out, "\t%s %s\n", p.paint(cyan, p.Place(note.Span)+":"), Plain(note.Message))
		}
		if label, text := remedy(found); text != "" {
			fmt.Fprintf(&out, "\t%s %s\n", p.paint(green, label+":"), Plain(text))
		}
		if p.Excerpt {
			out.WriteByte('\n')
		}
	}
	return out.Bytes()
}

// excerpt prints the span's first line without its indentation, and marks the span.
func (p *Printer) excerpt(out *bytes.Buffer, span finding.Span, accent style) {
	line := p.Files.Line(span.File, span.Line)
	start, end := max(span.Col-1, 0), len(line)
	if start >= len(line) || len(line) > longestExcerpt {
		return
	}
	if span.EndLine == span.Line {
		end = max(start, min(span.EndCol-1, end))
	}
	show := func(text string) string { return strings.ReplaceAll(Plain(text), "\t", " ") }
	before := show(strings.TrimLeft(line[:start], " \t"+byteOrderMark))
	marked := show(line[start:end])
	number := fmt.Sprintf("%6d", span.Line)
	fmt.Fprintf(out, "%s %s%s%s\n", p.paint(faint, number+" |"), before, marked, show(line[end:]))
	fmt.Fprintf(out, "%s %s%s\n", p.paint(faint, strings.Repeat(" ", len(number))+" |"),
		strings.Repeat(" ", cells(before)), p.paint(accent, strings.Repeat("^", max(cells(marked), 1))))
}

// cells returns how wide a terminal draws the text.
func cells(text string) int {
	n := utf8.RuneCountInString(text)
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}
