package baseline

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

const sample = `{
  "version": 1,
  "findings": [
    {
      "package": "example.com/a",
      "file": "a.go",
      "function": "Sync",
      "rule": "stale-retry",
      "write": "c.Update(ctx, &cm)",
      "count": 2
    }
  ]
}
`

func entry(file, write, at string, count int) Entry {
	return Entry{Package: "example.com/a", File: file, Function: "Sync", Rule: "stale-retry", Write: write, At: at, Count: count}
}

func TestMatch(t *testing.T) {
	a, b := entry("a.go", "Update(a)", "save(1)", 1), entry("a.go", "Update(b)", "save(1)", 1)
	otherCaller, moved := entry("a.go", "Update(a)", "save(2)", 1), entry("b.go", "Update(a)", "save(1)", 1)
	otherFunction, otherRule := a, a
	otherFunction.Function, otherRule.Rule = "Other", "lost-mutation"
	for name, c := range map[string]struct {
		entries, findings []Entry
		known             []bool
		stale             []Entry
	}{
		"the same fault again":           {[]Entry{a}, []Entry{a, a}, []bool{true, false}, nil},
		"another write above it":         {[]Entry{a}, []Entry{b, a}, []bool{false, true}, nil},
		"another write in its place":     {[]Entry{a}, []Entry{b}, []bool{false}, []Entry{a}},
		"another caller above it":        {[]Entry{a}, []Entry{otherCaller, a}, []bool{false, true}, nil},
		"an edit at the finding":         {[]Entry{a}, []Entry{otherCaller}, []bool{true}, nil},
		"moved to another file":          {[]Entry{a}, []Entry{moved}, []bool{true}, nil},
		"a namesake in another file":     {[]Entry{a}, []Entry{moved, a}, []bool{false, true}, nil},
		"another function or rule":       {[]Entry{a}, []Entry{otherFunction, otherRule}, []bool{false, false}, []Entry{a}},
		"one of two fixed":               {[]Entry{entry("a.go", a.Write, a.At, 2)}, []Entry{a}, []bool{true}, []Entry{a}},
		"an entry listed by both merges": {[]Entry{a, a}, []Entry{a, a, a}, []bool{true, true, false}, nil},
	} {
		if known, stale := Match(c.entries, c.findings); !slices.Equal(known, c.known) || !slices.Equal(stale, c.stale) {
			t.Errorf("%s: known %v, stale %v", name, known, stale)
		}
	}
}

func TestFormatIgnoresOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var entries []Entry
	for range 50 {
		pick := func() string { return string(rune('a' + random.IntN(3))) }
		entries = append(entries, entry(pick(), pick(), pick(), 1))
	}
	want, err := Format(entries)
	loadtest.Must(t, err)
	random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	if got, _ := Format(entries); !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestParseAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"clean":       sample,
		"CRLF":        strings.ReplaceAll(sample, "\n", "\r\n"),
		"BOM":         "\uFEFF" + sample,
		"blank lines": strings.ReplaceAll(sample, "\n", "\n\n"),
		"spaces":      strings.ReplaceAll(sample, `"Sync"`, `" Sync "`),
		"one line":    strings.ReplaceAll(sample, "\n", ""),
		"letter case": strings.ReplaceAll(sample, "stale-retry", "Stale-Retry"),
	} {
		entries, err := Parse("b.json", []byte(text))
		if got, _ := Format(entries); err != nil || string(got) != sample {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

var mistakes = map[string]string{
	`{"version": 2, "findings": {"new": "shape"}}`:     "b.json: the baseline has format version 2 and this conflictlint reads up to version 1",
	`{"name": "something else"}`:                       `b.json: not a conflictlint baseline: it has no "version"`,
	`{"version": 1, "name": "something else"}`:         `b.json: not a conflictlint baseline: unknown field "name"`,
	`{"version": "1"}`:                                 `b.json:1: "version" cannot be a JSON string`,
	`[]`:                                               "b.json: not a conflictlint baseline: it is a JSON array",
	sample[:len(sample)-10]:                            "b.json:11: the baseline is not valid JSON",
	sample + sample:                                    "b.json:14: the baseline is not valid JSON",
	strings.Replace(sample, ": 2", `: "2"`, 1):         `count" cannot be a JSON string`,
	strings.Replace(sample, ": 2", ": -2", 1):          "b.json: entry 1 needs",
	strings.Replace(sample, "    {", "<<<<<<< x\n", 1): "b.json:4: the file has an unresolved merge conflict",
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range mistakes {
		if _, err := Parse("b.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "b.json")
	huge := []Entry{entry("a.go", strings.Repeat("x", MaxFileSize), "", 1)}
	if err := Save(file, huge); err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
		t.Errorf("Save gives %v", err)
	}
	loadtest.Must(t, os.WriteFile(file, nil, 0o600))
	loadtest.Must(t, os.Truncate(file, MaxFileSize+1))
	if _, err := Load(file); err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
		t.Errorf("Load gives %v", err)
	}
}

func TestSaveKeepsLinkModeAndLineEnds(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target.json"), filepath.Join(dir, "link.json")
	loadtest.Must(t, os.WriteFile(target, []byte("{\"version\": 1}\r\n"), 0o600))
	loadtest.Must(t, os.Symlink("target.json", link))
	before, err := os.Stat(target)
	loadtest.Must(t, err)

	loadtest.Must(t, Save(link, []Entry{entry("a.go", "c.Update(ctx, &cm)", "", 2)}))

	after, err := os.Stat(target)
	loadtest.Must(t, err)
	if after.Mode() != before.Mode() || os.SameFile(before, after) {
		t.Errorf("the file has mode %v, or was rewritten in place", after.Mode())
	}
	if text, _ := os.ReadFile(target); string(text) != strings.ReplaceAll(sample, "\n", "\r\n") {
		t.Errorf("the file holds %q", text)
	}
	if files, _ := os.ReadDir(dir); len(files) != 2 {
		t.Errorf("the folder holds %v", files)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	for text := range mistakes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := Parse("b.json", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "b.json:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		if slices.ContainsFunc(merged(entries), func(e Entry) bool { return e.Count > maxCount }) {
			return
		}
		text, err := Format(entries)
		loadtest.Must(t, err)
		if again, err := Parse("b.json", text); err != nil || !slices.Equal(again, merged(entries)) {
			t.Errorf("%v comes back as %v, %v", entries, again, err)
		}
	})
}
