package filter

import (
	"fmt"
	"slices"
	"testing"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ignore"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
	"github.com/conflictlint/conflictlint/internal/settings"
	"github.com/conflictlint/conflictlint/internal/source"
)

const code = `package p
func f() {
	plain()
	own() //conflictlint:ignore stale-retry why
	foreign() //nolint:conflictlint
	strictRule() //conflictlint:ignore handwritten-retry why
	noReason() //conflictlint:ignore stale-retry
}
`

// The lines of code.
const (
	plain = iota + 3
	own
	foreign
	strictRule
	noReason
)

func at(line int) finding.Span { return finding.Span{File: "/m/p/p.go", Line: line, Col: 2} }

func newFilter(t *testing.T, yaml string, options Options) *Filter {
	t.Helper()
	s, err := settings.Parse("/m/.conflictlint.yaml", []byte(yaml))
	loadtest.Must(t, err)
	options.Settings = func(string) (*settings.Settings, error) { return s, nil }
	options.ReadFile = source.New(map[string][]byte{at(0).File: []byte(code)}).ReadFile
	return New(options)
}

func TestApply(t *testing.T) {
	type change = func(*finding.Finding)
	strict := func(f *finding.Finding) { f.Tier = finding.Strict }
	inTest := func(f *finding.Finding) { f.InTest = true }
	generated := func(f *finding.Finding) { f.InGenerated = true }
	none := func(*finding.Finding) {}
	fromFacts := func(string) ([]ignore.Comment, bool) { return []ignore.Comment{{From: 1, To: 9, AllRules: true}}, true }
	for i, c := range []struct {
		want    string
		line    int
		change  change
		yaml    string
		options Options
	}{
		{"shown", plain, none, "", Options{}},
		{"strict only", plain, strict, "", Options{}},
		{"shown", plain, strict, "", Options{Strict: true}},
		{"shown", plain, strict, "strict: true", Options{}},
		{"shown", plain, strict, "rules: {stale-retry: default}", Options{}},
		{"strict only", plain, none, "rules: {stale-retry: strict}", Options{}},
		{"muted", plain, none, "rules: {stale-retry: off}", Options{Strict: true}},
		{"muted", plain, none, "exclude: [p]", Options{}},
		{"muted", plain, inTest, "", Options{IncludeGenerated: true}},
		{"shown", plain, inTest, "", Options{IncludeTests: true}},
		{"muted", plain, generated, "include-tests: true", Options{}},
		{"shown", plain, generated, "include-generated: true", Options{}},
		{"ignored", own, none, "", Options{}},
		{"", own, strict, "", Options{}},
		{"ignored", plain, func(f *finding.Finding) { f.Write.Span = at(own) }, "", Options{}},
		{"shown", own, func(f *finding.Finding) { f.Rule = finding.LostMutation }, "", Options{}},
		{"shown", foreign, none, "", Options{}},
		{"ignored", foreign, none, "", Options{Foreign: true}},
		{"shown", noReason, none, "", Options{}},
		{"ignored", plain, none, "", Options{Comments: fromFacts}},
		{"shown", own, func(f *finding.Finding) { f.Span.File = "/m/p/gone.y" }, "", Options{}},
	} {
		found := finding.Finding{Rule: finding.StaleRetry, Span: at(c.line)}
		c.change(&found)
		result, err := newFilter(t, c.yaml, c.options).Apply([]finding.Finding{found})
		loadtest.Must(t, err)
		got := ""
		for name, list := range map[string][]finding.Finding{
			"shown": result.Shown, "strict only": result.StrictOnly, "muted": result.Muted, "ignored": result.Ignored,
		} {
			if len(list) > 0 {
				got += name
			}
		}
		if got != c.want {
			t.Errorf("case %d: the finding is %q, want %q", i, got, c.want)
		}
	}
}

func TestUnused(t *testing.T) {
	hidden := finding.Finding{Rule: finding.StaleRetry, Tier: finding.Strict, Span: at(own)}
	for i, c := range []struct {
		yaml     string
		findings []finding.Finding
		want     []int
	}{
		{"", nil, []int{own}},
		{"", []finding.Finding{hidden}, nil},
		{"strict: true", nil, []int{own, strictRule}},
		{"rules: {handwritten-retry: default}", nil, []int{own, strictRule}},
		{"rules: {stale-retry: off}", nil, nil},
		{"rules: {stale-retry: strict}", nil, nil},
		{"rules: {unused-ignore: off}", nil, nil},
		{"exclude: [p.go]", nil, nil},
	} {
		f := newFilter(t, c.yaml, Options{Foreign: true})
		_, err := f.Apply(c.findings)
		loadtest.Must(t, err)
		unused, err := f.Unused("p", []string{at(0).File})
		loadtest.Must(t, err)
		var lines []int
		for _, found := range unused {
			lines = append(lines, found.Span.Line)
		}
		if !slices.Equal(lines, c.want) {
			t.Errorf("case %d: unused comments on lines %v, want %v", i, lines, c.want)
		}
	}
}

func TestMalformed(t *testing.T) {
	found, err := newFilter(t, "", Options{}).Malformed("p", []string{at(0).File})
	if err != nil || len(found) != 1 || fmt.Sprint(found[0].Span, " ", found[0].Rule) != "/m/p/p.go:7:13 bad-ignore" {
		t.Errorf("got %+v, %v", found, err)
	}
}
