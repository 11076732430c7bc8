package driver

import (
	"slices"
	"testing"

	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
)

func TestMergeWrites(t *testing.T) {
	type fates = []finding.Fate
	const escapes, lost, retried = finding.Escapes, finding.Lost, finding.Retried
	seeing := func(path string, seen fates) *unit {
		write := finding.Write{Call: finding.Call{Package: "store", Span: finding.Span{File: "store.go", Line: 1}}, Fates: seen}
		return &unit{Package: &load.Package{Path: path, Dir: path, Named: true}, result: check.Result{Writes: []finding.Write{write}}}
	}
	for _, c := range []struct {
		name string
		seen []fates // by the write's package, then by its importers
		want fates
	}{
		{"no importer", []fates{{escapes}}, fates{escapes}},
		{"passed on", []fates{{escapes}, {escapes}}, fates{escapes}},
		{"decided further up", []fates{{escapes}, {escapes}, {retried}}, fates{retried}},
		{"decided in two ways", []fates{{escapes}, {retried}, {lost, retried}}, fates{lost, retried}},
		{"decided on one path", []fates{{escapes}, {escapes, lost}}, fates{escapes, lost}},
	} {
		units := []*unit{seeing("store", c.seen[0])}
		for _, seen := range c.seen[1:] {
			units = append(units, seeing("importer", seen))
		}
		test := seeing("store", fates{finding.Final})
		test.ForTest = "store"
		got := mergeWrites(append(units, test))
		if len(got) != 1 || len(got["store"]) != 1 || !slices.Equal(got["store"][0].Fates, c.want) {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
	if got := mergeWrites([]*unit{seeing("importer", fates{lost})}); len(got) > 0 {
		t.Errorf("a write outside the named packages is listed: %v", got)
	}
}
