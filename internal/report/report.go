// Package report prints findings and writes. Messages, source lines and file
// names come from the code under analysis, so each format escapes them: none
// can move a cursor, start a workflow command or break out of a string.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
	"github.com/conflictlint/conflictlint/internal/source"
)

const (
	toolName      = "conflictlint"
	byteOrderMark = "\uFEFF"
)

// Report is the outcome of a run.
type Report struct {
	Findings []finding.Finding
	// Errors say what was not analysed. Formats for programs carry them, so that
	// a failed run cannot be taken for a clean one.
	Errors []load.Error
}

// Printer renders reports.
type Printer struct {
	Dir     string // text shows paths from here
	Root    string // SARIF and annotations give paths from here
	Files   *source.Files
	Excerpt bool // text shows the source line
	Color   bool
}

// Format is a value of -format.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"
	GitHub Format = "github"
)

// Render returns the report in a format.
func (p *Printer) Render(format Format, report Report) ([]byte, error) {
	switch format {
	case JSON:
		return marshal(vetTree(report))
	case SARIF:
		return marshal(p.sarifLog(report))
	case GitHub:
		return p.annotations(report), nil
	default:
		return p.text(report.Findings), nil
	}
}

func marshal[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Path returns a file's name as text shows it.
func (p *Printer) Path(file string) string {
	return Plain(cmp.Or(within(p.Dir, file), withinResolved(p.Dir, file), file))
}

// Place returns "file:line:column" as text shows it.
func (p *Printer) Place(span finding.Span) string {
	span.File = p.Path(span.File)
	return span.String()
}

// fromRoot returns a file's name as git knows it, which is not through a symbolic link.
func (p *Printer) fromRoot(file string) (name string, inside bool) {
	relative := cmp.Or(withinResolved(p.Root, file), within(p.Root, file))
	return filepath.ToSlash(cmp.Or(relative, file)), relative != ""
}

// within returns the path from dir to a file in or below it, or else "".
func within(dir, file string) string {
	if relative, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return ""
}

func withinResolved(dir, file string) string {
	realDir, dirErr := filepath.EvalSymlinks(dir)
	realParent, parentErr := filepath.EvalSymlinks(filepath.Dir(file))
	if dirErr != nil || parentErr != nil {
		return ""
	}
	return within(realDir, filepath.Join(realParent, filepath.Base(file)))
}

// Plain spells out what a terminal would obey or hide instead of showing it.
func Plain(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '\t' || unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return b.String()
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// editorColumn turns a byte column into UTF-16 units, which SARIF and GitHub count.
func (p *Printer) editorColumn(file string, line, col int) int {
	text := p.Files.Line(file, line)
	if col < 1 || col-1 > len(text) {
		return max(col, 1)
	}
	return 1 + len(utf16.Encode([]rune(strings.TrimPrefix(text[:col-1], byteOrderMark))))
}

// ended gives a span with no end its start as its end.
func ended(span finding.Span) finding.Span {
	if span.EndLine == 0 {
		span.EndLine, span.EndCol = span.Line, span.Col
	}
	return span
}

// remedy says what -fix would do, or else what the user can.
func remedy(found finding.Finding) (label, text string) {
	if found.Fix != nil {
		return "fix", found.Fix.Message
	}
	return "advice", found.Advice
}
