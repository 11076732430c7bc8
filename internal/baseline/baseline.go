// Package baseline records known findings, so that a team can enforce the linter
// before it has fixed them. An entry holds no line number and no message: it
// names the function, the rule and the write's code, which survive moved lines,
// reformatting and reworded findings.
package baseline

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/source"
)

// Entry stands for Count findings.
type Entry struct {
	Package  string `json:"package"`
	File     string `json:"file"` // base name
	Function string `json:"function"`
	Rule     string `json:"rule"`
	Write    string `json:"write"`        // the code of the client call
	At       string `json:"at,omitempty"` // the code at the finding, if that is elsewhere
	Count    int    `json:"count"`
}

// EntryFor describes one finding.
func EntryFor(found finding.Finding, files *source.Files) Entry {
	entry := Entry{
		Package:  found.Package,
		File:     filepath.Base(found.Span.File),
		Function: found.Function,
		Rule:     found.Rule,
		Write:    files.Code(found.Write.Span),
		Count:    1,
	}
	if at := files.Code(found.Span); at != entry.Write {
		entry.At = at
	}
	return entry
}

// Key is what an entry and a finding must share. File and At only choose among
// findings with one key.
type Key struct{ Package, Function, Rule, Write string }

// Key returns the entry's key.
func (e Entry) Key() Key { return Key{e.Package, e.Function, e.Rule, e.Write} }

func (e Entry) compare(o Entry) int {
	return cmp.Or(cmp.Compare(e.Package, o.Package), cmp.Compare(e.File, o.File), cmp.Compare(e.Function, o.Function),
		cmp.Compare(e.Rule, o.Rule), cmp.Compare(e.Write, o.Write), cmp.Compare(e.At, o.At))
}

// merged sorts entries and adds up the counts of equal ones.
func merged(entries []Entry) []Entry {
	result := []Entry{}
	for _, entry := range slices.SortedFunc(slices.Values(entries), Entry.compare) {
		if last := len(result) - 1; last >= 0 && result[last].compare(entry) == 0 {
			result[last].Count += entry.Count
		} else {
			result = append(result, entry)
		}
	}
	return result
}

// Match pairs findings with entries. It returns which findings are known, and
// the entries, or parts of their counts, that no finding took. Where findings
// compete for an entry, the one most like it wins, and then the first.
func Match(entries, findings []Entry) (known []bool, stale []Entry) {
	known = make([]bool, len(findings))
	left := merged(entries)
	type likeness struct {
		Key
		file, at string
	}
	for _, like := range []func(Entry) likeness{
		func(e Entry) likeness { return likeness{e.Key(), e.File, e.At} },
		func(e Entry) likeness { return likeness{e.Key(), "", e.At} },
		func(e Entry) likeness { return likeness{e.Key(), "", ""} },
	} {
		open := map[likeness][]*Entry{}
		for i, entry := range left {
			if entry.Count > 0 {
				open[like(entry)] = append(open[like(entry)], &left[i])
			}
		}
		for i, found := range findings {
			if queue := open[like(found)]; !known[i] && len(queue) > 0 {
				known[i] = true
				if queue[0].Count--; queue[0].Count == 0 {
					open[like(found)] = queue[1:]
				}
			}
		}
	}
	return known, slices.DeleteFunc(left, func(e Entry) bool { return e.Count == 0 })
}

// Total returns the number of findings that the entries stand for.
func Total(entries []Entry) int {
	total := 0
	for _, entry := range entries {
		total += entry.Count
	}
	return total
}
