package driver

import (
	"cmp"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// mergeWrites returns the writes of the named packages by folder, each with the
// fates that all of them see. Escapes goes once a package that calls the write
// decides its fate on every path.
func mergeWrites(units []*unit) map[string][]finding.Write {
	type site struct {
		span  finding.Span
		class string
	}
	dirs := map[string]string{}
	writes := map[site]finding.Write{}
	decided := map[site]bool{}
	for _, u := range units {
		if u.Named && u.failure == nil {
			dirs[u.Path] = u.Dir
		}
		for _, w := range u.result.Writes {
			if !u.reports(w.Call.Span.File) {
				continue
			}
			at := site{w.Call.Span, w.Class}
			decided[at] = decided[at] || len(w.Fates) > 0 && !slices.Contains(w.Fates, finding.Escapes)
			w.Fates = slices.Concat(writes[at].Fates, w.Fates)
			writes[at] = w
		}
	}
	byDir := map[string][]finding.Write{}
	for at, w := range writes {
		slices.Sort(w.Fates)
		w.Fates = slices.DeleteFunc(slices.Compact(w.Fates), func(f finding.Fate) bool { return f == finding.Escapes && decided[at] })
		if dir, ok := dirs[w.Call.Package]; ok {
			byDir[dir] = append(byDir[dir], w)
		}
	}
	for _, list := range byDir {
		slices.SortFunc(list, func(a, b finding.Write) int {
			return cmp.Or(a.Call.Span.Compare(b.Call.Span), cmp.Compare(a.Class, b.Class))
		})
	}
	return byDir
}
