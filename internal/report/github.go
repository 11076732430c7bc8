package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotations returns one GitHub Actions workflow command for each finding and error.
func (p *Printer) annotations(report Report) []byte {
	place := func(span finding.Span) string {
		span.File, _ = p.fromRoot(span.File)
		return span.String()
	}
	var out bytes.Buffer
	for _, found := range report.Findings {
		// The job's log shows the message alone, so it starts with the place.
		lines := []string{fmt.Sprintf("%s: %s (%s)", place(found.Span), found.Message, found.Rule)}
		for _, note := range found.Related {
			lines = append(lines, place(note.Span)+": "+note.Message)
		}
		if label, text := remedy(found); text != "" {
			lines = append(lines, label+": "+text)
		}
		p.annotate(&out, found.Span, toolName+" "+found.Rule, lines)
	}
	for _, err := range report.Errors {
		span := finding.Span{File: err.File, Line: err.Line, Col: err.Col}
		err.File, _ = p.fromRoot(err.File)
		p.annotate(&out, span, toolName, strings.Split(err.Error(), "\n"))
	}
	return out.Bytes()
}

func (p *Printer) annotate(out *bytes.Buffer, span finding.Span, title string, lines []string) {
	out.WriteString("::error ")
	if file, ok := p.fromRoot(span.File); ok && span.Valid() {
		span = ended(span)
		fmt.Fprintf(out, "file=%s,line=%d,endLine=%d,", escapeProperty.Replace(file), span.Line, span.EndLine)
		// GitHub takes columns only within one line.
		if span.EndLine == span.Line {
			fmt.Fprintf(out, "col=%d,endColumn=%d,", p.editorColumn(span.File, span.Line, span.Col), p.editorColumn(span.File, span.Line, span.EndCol))
		}
	}
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	fmt.Fprintf(out, "title=%s::%s\n", escapeProperty.Replace(title), escapeData.Replace(strings.Join(lines, "\n")))
}
