package fixturetest

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

func TestMismatches(t *testing.T) {
	root := loadtest.Project(t, `
-- met/bad/sub/a.go --
package a // want one // want strict two
-- unmet/bad/a.go --
package a // want one

var _ = "// want nothing" // We want no more.
`)
	wants, err := Wants(root)
	loadtest.Must(t, err)
	at := func(file string, line int, rule string, tier finding.Tier) finding.Finding {
		return finding.Finding{Span: finding.Span{File: filepath.Join(root, file), Line: line}, Rule: rule, Tier: tier, Message: "text"}
	}
	got := Mismatches(root, wants, []finding.Finding{
		at("met/bad/sub/a.go", 1, "one", finding.Default),
		at("met/bad/sub/a.go", 1, "one", finding.Default),
		at("met/bad/sub/a.go", 1, "two", finding.Strict),
		at("met/bad/b.go", 5, "beside", finding.Strict),
		at("met/good/a.go", 5, "tolerated", finding.Strict),
		at("met/good/a.go", 6, "alarm", finding.Default),
		at("unmet/bad/a.go", 1, "one", finding.Strict),
		at("unmet/bad/a.go", 2, "one", finding.Default),
	})
	native := filepath.FromSlash
	want := map[string][]string{
		"met/bad":  {native("met/bad/sub/a.go:1: unwanted default one: text")},
		"met/good": {native("met/good/a.go:6: unwanted default alarm: text")},
		"unmet/bad": {
			native("unmet/bad/a.go:1: missing default one"),
			native("unmet/bad/a.go:1: unwanted strict one: text"),
			native("unmet/bad/a.go:2: unwanted default one: text"),
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestMalformedWantIsRefused(t *testing.T) {
	for _, comment := range []string{"// want", "// want one two", "// want strict one two"} {
		_, err := Wants(loadtest.Project(t, "-- a.go --\npackage a "+comment))
		if err == nil || !strings.Contains(err.Error(), "a.go:1") {
			t.Errorf("%s: got %v, want an error with the place", comment, err)
		}
	}
}
