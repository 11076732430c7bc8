package ignore

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/catalog"
)

const rule = "stale-retry"

// In each source, exactly the lines that mention "hidden" are covered, apart
// from lines of punctuation and comments.
var scopes = map[string]string{
	"beside a line": `
func f() {
	shown()
	hidden() @
	shown()
}`,
	"above a line": `
func f() {
	shown()
	@
	hidden()
	shown()
}`,
	"above a statement": `
func f() {
	@
	if hidden() {
		hidden()
	} else {
		hidden()
	}
	shown()
}`,
	"beside the start of a statement": `
func f() {
	hidden(func() { @
		hidden()
	})
	shown()
}`,
	"beside the end of a call": `
func f() {
	shown()
	err := hidden(
		hidden,
	) @
	shown()
}`,
	"beside an argument": `
func f() {
	shown(
		hidden(), @
		shown(),
	)
}`,
	"in a function's doc": `
// f does something.
@
// It also does more.
func hidden() {
	hidden()
}

func shown() {}`,
	"above a blank line": `
func f() {
	@

	// More words.
	hidden()
	shown()
}`,
	"above a case": `
func f() {
	switch {
	@
	case hidden:
		hidden()
	case shown:
	}
}`,
	"at the end of a block": `
func f() {
	if shown {
		shown()
		@
	}
	shown()
}`,
	"after a line directive": `
//line other.go:100
func f() {
	hidden() @
	shown()
}`,
}

func TestScope(t *testing.T) {
	for name, body := range scopes {
		clean := "package p\n" + strings.Replace(body, "@", "//conflictlint:ignore "+rule+" a reason", 1)
		for saved, src := range map[string]string{
			"LF": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\uFEFF" + clean,
		} {
			comments := Parse("p.go", []byte(src))
			if len(comments) != 1 || len(comments[0].Mistakes) > 0 {
				t.Fatalf("%s, %s: got %+v", name, saved, comments)
			}
			for i, line := range strings.Split(src, "\n") {
				hides := comments[0].Hides(rule, i+1)
				if strings.Contains(line, "hidden") && !hides || strings.Contains(line, "shown") && hides {
					t.Errorf("%s, %s: line %d %q: hidden = %t", name, saved, i+1, line, hides)
				}
			}
		}
	}
}

// texts maps a comment to the rules that it hides and to its mistakes.
var texts = map[string]string{
	"//conflictlint:ignore stale-retry why":                      "stale-retry",
	"// conflictlint:ignore stale-retry why":                     "stale-retry",
	"// ConflictLint: Ignore Stale-Retry: why":                   "stale-retry",
	"//conflictlint:ignore\tstale-retry\u00a0-- \u00e9t\u00e9":   "stale-retry",
	"/* conflictlint:ignore stale-retry why */":                  "stale-retry",
	"//conflictlint:ignore stale-retry // why":                   "stale-retry",
	"//conflictlint:ignore stale-retry, lost-mutation why":       "stale-retry lost-mutation",
	"//conflictlint:ignore stale-retry,stale-retry why":          "stale-retry",
	"//nolint:errcheck //conflictlint:ignore stale-retry why":    "stale-retry",
	"//conflictlint:ignore stale-retry":                          "! gives no reason",
	"//conflictlint:ignore stale-retry --":                       "! gives no reason",
	"//conflictlint:ignore":                                      "! names no rule",
	"//conflictlint:ignore stale-rety why":                       `! did you mean "stale-retry"?`,
	"//conflictlint:ignore stale-retry,all why":                  `stale-retry ! unknown rule "all"`,
	"//conflictlint:ignore bad-ignore why":                       "! unknown rule",
	"//conflictlint:disable stale-retry why":                     `! unknown comment "conflictlint:disable"`,
	"//nolint:conflictlint":                                      "foreign *",
	"//nolint:errcheck, ConflictLint // why":                     "foreign *",
	"//lint:ignore conflictlint why":                             "foreign *",
	"//lint:ignore SA1019,stale-retry why":                       "foreign stale-retry",
	"//nolint":                                                   "",
	"//nolint:errcheck // conflictlint is fine with this":        "",
	"//lint:ignore SA1019 conflictlint":                          "",
	"// conflictlint: this call is fine":                         "",
	"// Write //conflictlint:ignore stale-retry why to hide it.": "",
	"//\t//conflictlint:ignore RULE reason":                      "",
	`; _ = "//conflictlint:ignore stale-retry why"`:              "",
}

func inFunction(comment string) []byte {
	return fmt.Appendf(nil, "package p\nfunc f() {\n\tg() %s\n}\n", comment)
}

func TestText(t *testing.T) {
	for text, want := range texts {
		var hides, mistakes []string
		for _, comment := range Parse("p.go", inFunction(text)) {
			if comment.Foreign {
				hides = append(hides, "foreign")
			}
			if comment.AllRules {
				hides = append(hides, "*")
			}
			hides, mistakes = append(hides, comment.Rules...), append(mistakes, comment.Mistakes...)
		}
		wantHides, wantMistake, faulty := strings.Cut(want, "! ")
		if !slices.Equal(hides, strings.Fields(wantHides)) || faulty != (len(mistakes) > 0) ||
			!strings.Contains(strings.Join(mistakes, "\n"), wantMistake) {
			t.Errorf("%s: hides %q with mistakes %q, want %q", text, hides, mistakes, want)
		}
	}
}

func TestWholeFile(t *testing.T) {
	for src, want := range map[string]bool{
		"//nolint:conflictlint\npackage p\nfunc f() {}\n":                  true,
		"package p\n//lint:file-ignore conflictlint why\nvar a, b int\n":   true,
		"//conflictlint:ignore stale-retry why\npackage p\nfunc f() {}\n":  false,
		"package p //conflictlint:ignore stale-retry why\n\nfunc f() {}\n": false,
	} {
		comment := Parse("p.go", []byte(src))[0]
		if got := comment.Hides(rule, 1) && comment.Hides(rule, 3); got != want || want == (len(comment.Mistakes) > 0) {
			t.Errorf("%q: got %+v", src, comment)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range texts {
		f.Add(inFunction(text))
	}
	for _, body := range scopes {
		f.Add([]byte("package p\n" + strings.Replace(body, "@", "//nolint:conflictlint", 1)))
	}
	f.Add([]byte("package p\nfunc f( { /* conflictlint:ignore stale-retry"))
	f.Fuzz(func(t *testing.T, src []byte) {
		comments := Parse("p.go", src)
		if again := Parse("p.go", src); !reflect.DeepEqual(comments, again) {
			t.Fatalf("two readings differ: %+v, %+v", comments, again)
		}
		lines := 1 + strings.Count(string(src), "\n")
		for _, comment := range comments {
			hides := comment.AllRules || len(comment.Rules) > 0
			if !hides && len(comment.Mistakes) == 0 {
				t.Errorf("%+v does nothing and is not reported", comment)
			}
			if hides && (comment.From < 1 || comment.From > comment.To || comment.To > lines) {
				t.Errorf("%+v covers lines outside the file's %d", comment, lines)
			}
			for _, id := range comment.Rules {
				if !slices.Contains(catalog.IDs(), id) {
					t.Errorf("%+v hides an unknown rule", comment)
				}
			}
		}
	})
}
