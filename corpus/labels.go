package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A project is a row of corpus.tsv.
type project struct {
	name, repository, commit string
	module                   string // folder, from the root of the checkout
}

// The verdicts.
const (
	bug    = "bug"
	fine   = "fine"
	unsure = "unsure"
)

// A label is the verdict on one site of a project.
type label struct {
	verdict, rules, tier string
	// spans are the lines on which a finding about it may stand. The first is the site.
	spans []span
}

type span struct {
	file        string // from the root of the checkout, with slashes
	first, last int
}

func (l label) covers(f finding) bool {
	return slices.ContainsFunc(l.spans, func(s span) bool { return s.file == f.file && s.first <= f.line && f.line <= s.last })
}

func readProjects(file string) ([]project, error) {
	return readTable(file, []string{"name", "repository", "commit", "module"}, func(row []string) (project, error) {
		if slices.Contains(row, "") {
			return project{}, fmt.Errorf("a project needs a name, a repository, a commit and a module, but has %q", row)
		}
		return project{row[0], row[1], row[2], row[3]}, nil
	})
}

func readLabels(file string) ([]label, error) {
	return readTable(file, []string{"file", "line", "verdict", "rules", "tier", "spans"}, func(row []string) (label, error) {
		l := label{verdict: row[2], rules: row[3], tier: row[4]}
		if !slices.Contains([]string{bug, fine, unsure}, l.verdict) {
			return l, fmt.Errorf("the verdict is %q, but must be bug, fine or unsure", l.verdict)
		}
		if l.verdict == bug && !slices.Contains([]string{"default", "strict", "beyond"}, l.tier) {
			return l, fmt.Errorf("the tier of a bug is %q, but must be default, strict or beyond", l.tier)
		}
		for text := range strings.SplitSeq(row[0]+":"+row[1]+";"+row[5], ";") {
			if text = strings.TrimSpace(text); text != "" {
				s, err := parseSpan(text)
				if err != nil {
					return l, err
				}
				l.spans = append(l.spans, s)
			}
		}
		return l, nil
	})
}

func parseSpan(text string) (span, error) {
	file, lines := cutLast(text, ":")
	from, to, isRange := strings.Cut(lines, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if file == "" || firstErr != nil || lastErr != nil || first < 1 || last < first {
		return span{}, fmt.Errorf("%q is neither FILE:LINE nor FILE:FIRST-LAST", text)
	}
	return span{file, first, last}, nil
}

func cutLast(text, separator string) (before, after string) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return "", text
	}
	return text[:i], text[i+len(separator):]
}

// readTable gives parse the named columns of each row. It does without
// encoding/csv, to which a reason that starts with a quote would be a quoted field.
func readTable[T any](file string, columns []string, parse func(row []string) (T, error)) ([]T, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	header := strings.Split(lines[0], "\t")
	for _, column := range columns {
		if !slices.Contains(header, column) {
			return nil, fmt.Errorf("%s:1: there is no column %q", file, column)
		}
	}
	var items []T
	for i, line := range lines[1:] {
		if line == "" {
			continue
		}
		cells := strings.Split(line, "\t")
		if len(cells) != len(header) {
			return nil, fmt.Errorf("%s:%d: the row has %d columns, and the header %d", file, i+2, len(cells), len(header))
		}
		var row []string
		for _, column := range columns {
			row = append(row, cells[slices.Index(header, column)])
		}
		item, err := parse(row)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+2, err)
		}
		items = append(items, item)
	}
	return items, nil
}
