package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/conflictlint/conflictlint/internal/finding"
)

var (
	errOverlap   = errors.New("the parts of the rewrite overlap")
	errUnnamable = errors.New("a type that the rewrite needs cannot be named here")
)

// Change is a finished fix, but for its import edits.
type Change struct {
	parts    []part
	imports  []newImport
	declares bool
}

// part is the new text of one declaration, or an edit between declarations.
type part struct {
	file  *File
	decl  ast.Decl
	whole finding.Edit
	lines []finding.Edit // the same, as whole lines that differ
}

// Finish formats each edited declaration.
func (e *Editor) Finish() (*Change, error) {
	if e.err != nil {
		return nil, e.err
	}
	change := &Change{imports: e.imports, declares: e.Declares}
	for len(e.edits) > 0 {
		first := e.edits[0]
		f := first.file
		decl := f.declAround(first.pos, first.end)
		if decl == nil {
			whole := finding.Edit{File: f.Name, Start: f.Offset(first.pos), End: f.Offset(first.end), Text: f.withLineEnds(first.text)}
			change.parts, e.edits = append(change.parts, part{f, nil, whole, []finding.Edit{whole}}), e.edits[1:]
			continue
		}
		text := e.Take(f, decl.Pos(), decl.End()-1) + f.Between(decl.End()-1, decl.End())
		if e.err != nil {
			return nil, e.err
		}
		formatted, err := format.Source([]byte("package p\n\n" + text))
		if err != nil {
			return nil, fmt.Errorf("the rewrite does not parse: %w", err)
		}
		text = strings.TrimSpace(strings.TrimPrefix(string(formatted), "package p\n"))
		whole := finding.Edit{File: f.Name, Start: f.Offset(decl.Pos()), End: f.Offset(decl.End()), Text: f.withLineEnds(text)}
		if whole.Text != f.Text(decl) {
			change.parts = append(change.parts, part{f, decl, whole, lineEdits(f, whole)})
		}
	}
	if len(change.parts) == 0 {
		return nil, errors.New("there is nothing to rewrite")
	}
	return change, nil
}

func (f *File) withLineEnds(text string) string {
	if !f.crlf {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}

func lineEdits(f *File, whole finding.Edit) []finding.Edit {
	var edits []finding.Edit
	for _, ed := range udiff.Lines(string(f.Src[whole.Start:whole.End]), whole.Text) {
		edits = append(edits, finding.Edit{File: f.Name, Start: whole.Start + ed.Start, End: whole.Start + ed.End, Text: ed.New})
	}
	return edits
}

// Files returns the files that c edits.
func (c *Change) Files() []*File {
	var files []*File
	for _, p := range c.parts {
		if !slices.Contains(files, p.file) {
			files = append(files, p.file)
		}
	}
	return files
}

// Join returns one change that does what all of changes do. No two may clash.
func Join(changes []*Change) *Change {
	joined := &Change{}
	for _, c := range changes {
		joined.parts = append(joined.parts, c.parts...)
		joined.imports = append(joined.imports, c.imports...)
	}
	return joined
}

// Edits returns the sorted edits, with those of the imports. With whole set,
// each declaration is replaced as a whole, so that two fixes of one function
// always overlap.
func (c *Change) Edits(whole bool) ([]finding.Edit, error) {
	var all []finding.Edit
	for _, f := range c.Files() {
		var edits []finding.Edit
		for _, p := range c.parts {
			if p.file == f && whole {
				edits = append(edits, p.whole)
			} else if p.file == f {
				edits = append(edits, p.lines...)
			}
		}
		imports, err := f.importEdits(edits, slices.DeleteFunc(slices.Clone(c.imports), func(i newImport) bool { return i.file != f }))
		if err != nil {
			return nil, err
		}
		all = append(append(all, imports...), edits...)
	}
	return Sorted(all), nil
}

// Sorted returns edits in order and without repeats. Insertions at one place
// keep their order.
func Sorted(edits []finding.Edit) []finding.Edit {
	var unique []finding.Edit
	seen := map[finding.Edit]bool{}
	for _, ed := range edits {
		if !seen[ed] {
			unique, seen[ed] = append(unique, ed), true
		}
	}
	slices.SortStableFunc(unique, func(a, b finding.Edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	return unique
}

// Apply returns src with the edits of one file. Equal edits count once.
func Apply(src []byte, edits []finding.Edit) ([]byte, error) {
	var out []byte
	done := 0
	for _, ed := range Sorted(edits) {
		if ed.Start < done || ed.End < ed.Start || ed.End > len(src) {
			return nil, errOverlap
		}
		out = append(append(out, src[done:ed.Start]...), ed.Text...)
		done = ed.End
	}
	return append(out, src[done:]...), nil
}
