package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

const sample = `strict: true
rules:
  stale-retry: off
  retry-hides-cause: default
  update-no-retry: strict
exclude:
  - hack/
wrappers:
  - example.com/errs.Wrap
retry-helpers:
  - gopkg.in/again.v2.Do
requeue-functions:
  - (*example.com/q.Queue[T]).Again
`

func sampleSettings() *Settings {
	return &Settings{
		Dir:              physical("."),
		Strict:           true,
		Rules:            map[string]Level{"stale-retry": Off, "retry-hides-cause": Default, "update-no-retry": Strict},
		Exclude:          []string{"**/hack"},
		Wrappers:         []string{"example.com/errs.Wrap"},
		RetryHelpers:     []string{"gopkg.in/again.v2.Do"},
		RequeueFunctions: []string{"(*example.com/q.Queue[T]).Again"},
	}
}

func TestParseAsPeopleSaveIt(t *testing.T) {
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + sample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean":           sample,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(sample, "\n", "\r"),
		"BOM":             "\uFEFF" + sample,
		"UTF-16":          string(wide),
		"blank lines":     strings.ReplaceAll(sample, "\n", "  \n\n"),
		"no-break spaces": strings.ReplaceAll(sample, " ", "\u00a0"),
		"markers":         "---\n" + sample + "---\n",
		"letter case":     strings.NewReplacer("stale-retry: off", "Stale-Retry: OFF", "rules", "Rules").Replace(sample),
		"underscores":     strings.ReplaceAll(sample, "retry-helpers", "retry_helpers"),
		"booleans":        strings.NewReplacer("off", "false", "true", "yes").Replace(sample),
		"lone values":     strings.ReplaceAll(sample, ":\n  - ", ": "),
		"a Windows path":  strings.ReplaceAll(sample, "hack/", `hack\`),
		"no last newline": strings.TrimSpace(sample),
	} {
		if got, err := Parse("s.yaml", []byte(text)); err != nil || !reflect.DeepEqual(got, sampleSettings()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

var mistakes = map[string]string{
	"strict: true\n\nexclud: [a]":                   `s.yaml:3: unknown key "exclud"; did you mean "exclude"?`,
	"rules:\r\n  stale-rety: off":                   `s.yaml:2: unknown rule "stale-rety"; did you mean "stale-retry"?`,
	"rules:\nstale-retry: off":                      `s.yaml:2: "stale-retry" is a rule; indent it under "rules:"`,
	"rules:\n  stale-retry: warn":                   `s.yaml:2: stale-retry must be on, off, default or strict, not "warn"`,
	"rules:\n  stale-retry:":                        `s.yaml:2: stale-retry must be on, off, default or strict, not ""`,
	"rules:\n  stale-retry: on\n  Stale-Retry: off": `s.yaml:3: "Stale-Retry" is set twice`,
	"rules: [stale-retry]":                          `s.yaml:1: rules must be "rule-id: level" lines`,
	"rules:\n\tstale-retry: off":                    "s.yaml:2: the line is indented with a tab",
	"```yaml\nstrict: true\n```":                    "s.yaml:1: the line is a Markdown code fence",
	"strict: maybe":                                 "s.yaml:1: strict must be true or false",
	"exclude:\n  - **/zz.go":                        "s.yaml:2: a value that starts with * needs quotes",
	"exclude: ['a[']":                               `s.yaml:1: exclude: "a[" is not a valid pattern`,
	"exclude: [../a]":                               "lies outside",
	"exclude: ['!keep.go']":                         "cannot be negated",
	"exclude:\n  - path: a":                         "s.yaml:2: exclude must be a list of strings",
	"wrappers: [Wrap]":                              `s.yaml:1: wrappers: "Wrap" is not a full function name`,
	"wrappers: ['example.com/q.(*Queue).Again']":    "is not a full function name",
	"- a":                                   `s.yaml:1: settings must be "key: value" lines`,
	"strict: true\n---\nstrict: false":      "s.yaml:3: a second YAML document",
	"strict: 'true":                         "not valid YAML",
	"# caf\xe9":                             "s.yaml:1: the text is not UTF-8",
	"strict: true\n<<<<<<< HEAD\n":          "s.yaml:2: the file has an unresolved merge conflict",
	"strikt: true\nrules:\n  masked: off\n": "\"strict\"?\ns.yaml:3: unknown rule",
	"exclude: &loop [*loop]":                "exclude must be a list of strings",
	"exclude: " + strings.Repeat("[", 20000) + "\n":    "not valid YAML",
	"exclude: ['" + strings.Repeat("{a,b}", 40) + "']": "too many alternatives",
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range mistakes {
		if _, err := Parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestEmptyFilesAreDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing yet\n", "---\n", "rules:\nexclude:\n"} {
		if got, err := Parse("s.yaml", []byte(text)); err != nil || got.Strict || len(got.Rules)+len(got.Exclude) > 0 {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestManualsExampleIsValid(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	loadtest.Must(t, err)
	example := strings.TrimPrefix(strings.Split(string(manual), "```")[1], "yaml")
	if s, err := Parse("settings.md", []byte(example)); err != nil || len(s.RequeueFunctions) == 0 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestFromValue(t *testing.T) {
	got, err := FromValue(map[string]any{
		"strict":            true,
		"rules":             map[string]any{"stale-retry": false, "retry-hides-cause": "default", "update-no-retry": "strict"},
		"exclude":           []any{"hack/"},
		"wrappers":          []any{"example.com/errs.Wrap"},
		"retry-helpers":     []any{"gopkg.in/again.v2.Do"},
		"requeue-functions": []any{"(*example.com/q.Queue[T]).Again"},
	}, ".")
	if err != nil || !reflect.DeepEqual(got, sampleSettings()) {
		t.Errorf("got %+v, %v", got, err)
	}
	const want = `conflictlint settings: unknown key "rule"; did you mean "rules"?`
	if _, err := FromValue(map[string]any{"rule": nil}, "."); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTier(t *testing.T) {
	s := sampleSettings()
	if _, on := s.Tier("stale-retry", finding.Default); on {
		t.Error("a rule that is off is on")
	}
	for rule, want := range map[string][2]finding.Tier{
		"retry-hides-cause": {finding.Default, finding.Default},
		"update-no-retry":   {finding.Strict, finding.Strict},
		"lost-mutation":     {finding.Default, finding.Strict},
	} {
		for found, tier := range want {
			if got, on := s.Tier(rule, finding.Tier(found)); got != tier || !on {
				t.Errorf("%s found in tier %d: got %v, %t", rule, found, got, on)
			}
		}
	}
}

func TestExcludes(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct{ pattern, excluded, kept string }{
		{"hack", "a/hack/b/x.go", "hacker/x.go"},
		{"/hack", "hack/x.go", "a/hack/x.go"},
		{"./hack", "hack/x.go", "a/hack/x.go"},
		{"./hack/...", "hack/a/x.go", "a/hack/x.go"},
		{`pkg\old`, "pkg/old/x.go", "a/pkg/old/x.go"},
		{"zz_*.go", "a/zz_x.go", "a/x_zz_.go"},
		{"pkg/**/fake", "pkg/a/b/fake/x.go", "cmd/fake/x.go"},
		{"{cmd,hack}/*.go", "cmd/x.go", "cmd/a/x.go"},
		{"d\u00e9j\u00e0 vu/", "d\u00e9j\u00e0 vu/x.go", "deja vu/x.go"},
		{"de\u0301ja\u0300", "d\u00e9j\u00e0/x.go", "deja/x.go"},
		{"d\u00e9j\u00e0", "de\u0301ja\u0300/x.go", "deja/x.go"},
		{"**", "x.go", "../x.go"},
		{".", "a/x.go", "../x.go"},
	} {
		s, err := FromValue(map[string]string{"exclude": c.pattern}, root)
		loadtest.Must(t, err)
		if !s.Excludes(filepath.Join(s.Dir, c.excluded)) || s.Excludes(filepath.Join(s.Dir, c.kept)) {
			t.Errorf("%s should exclude %s and keep %s", c.pattern, c.excluded, c.kept)
		}
	}
}

const tree = `
-- .conflictlint.yaml --
include-tests: true
-- bare/.git --
-- repo/.git --
-- repo/go.mod --
-- repo/.conflictlint.yaml --
exclude: [pkg/old]
-- repo/pkg/old/x.go --
-- repo/strict/.conflictlint.yml --
strict: true
-- repo/both/.conflictlint.yml --
-- repo/both/.conflictlint.yaml --
`

func TestFind(t *testing.T) {
	root := loadtest.Project(t, tree)
	loadtest.Must(t, os.Symlink(filepath.Join(root, "repo/pkg"), filepath.Join(root, "link")))
	find := func(dir string) *Settings {
		s, err := Find(filepath.Join(root, dir))
		loadtest.Must(t, err)
		return s
	}
	if s := find("repo/strict"); !s.Strict || s.Exclude != nil {
		t.Errorf("the nearest file does not stand alone: %+v", s)
	}
	if find("bare").IncludeTests {
		t.Error("the search left the repository")
	}
	for _, dir := range []string{"repo/pkg/old", "link/old"} {
		if !find(dir).Excludes(filepath.Join(root, dir, "x.go")) {
			t.Errorf("%s is not excluded", dir)
		}
	}
	if _, err := Find(filepath.Join(root, "repo/both")); err == nil || !strings.Contains(err.Error(), "keep one") {
		t.Errorf("two files in one folder: got %v", err)
	}
}

func TestDigestFollowsEveryFileThatCanApply(t *testing.T) {
	root := loadtest.Project(t, tree)
	dir := filepath.Join(root, "repo/pkg")
	for file, matters := range map[string]bool{"repo": true, "repo/pkg/old": true, "repo/sibling": true, "bare": false} {
		before := Digest(dir)
		loadtest.Write(t, root, "-- "+file+"/.conflictlint.yaml --\nstrict: false\n")
		if changed := Digest(dir) != before; changed != matters {
			t.Errorf("a change in %s: changed = %t", file, changed)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "s.yaml")
	for size, fits := range map[int]bool{MaxFileSize: true, MaxFileSize + 1: false} {
		loadtest.Must(t, os.WriteFile(file, []byte(strings.Repeat("#", size)), 0o600))
		if _, err := Load(file); fits != (err == nil) || !fits && err.Error() != file+": the file is larger than the limit of 1 MiB" {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	for text := range mistakes {
		f.Add([]byte(text[:min(len(text), 300)]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("s.yaml", data)
		if err == nil {
			s.Excludes(filepath.Join(s.Dir, "a/b/c.go"))
		} else if !strings.HasPrefix(err.Error(), "s.yaml:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
