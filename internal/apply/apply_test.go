package apply

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// A marker such as <f:text> is a finding in function f whose fix replaces it by
// text, in which square brackets become the next marker. <f> has no fix, <F>
// is of another rule, and the word BROKEN does not compile.
var marker = regexp.MustCompile(`<(\w+)(:[^<>]*)?>`)

func markers(t *testing.T, names ...string) Analyze {
	return func(_ context.Context, overlay map[string][]byte) (Analysis, error) {
		var analysis Analysis
		for _, name := range names {
			src, ok := overlay[name]
			if !ok {
				src = []byte(read(t, name))
			}
			if bytes.Contains(marker.ReplaceAll(src, nil), []byte("BROKEN")) {
				analysis.Errors = append(analysis.Errors, CompileError{name, "undefined: BROKEN"})
			}
			for _, at := range marker.FindAllSubmatchIndex(src, -1) {
				f := finding.Finding{Rule: finding.StaleRetry, Span: finding.Span{File: name, Line: 1, Col: at[0] + 1}}
				f.Write.Function = strings.ToLower(string(src[at[2]:at[3]]))
				if src[at[2]] < 'a' {
					f.Rule = finding.LostMutation
				}
				if at[4] >= 0 {
					text := strings.NewReplacer("[", "<", "]", ">", "*", string(src[at[0]:at[1]])).Replace(string(src[at[4]+1 : at[5]]))
					f.Fix = &finding.Fix{Edits: []finding.Edit{{File: name, Start: at[0], End: at[1], Text: text}}}
				}
				analysis.Findings = append(analysis.Findings, f)
			}
		}
		return analysis, nil
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

func plan(t *testing.T, names ...string) *Result {
	t.Helper()
	result, err := Plan(t.Context(), markers(t, names...))
	must(t, err)
	return result
}

func TestPlan(t *testing.T) {
	for name, test := range map[string]struct {
		src, want   string
		fixed, left int
		dropped     string
	}{
		"one fix uncovers another": {src: "<f:[F:done]> <g>", want: "done <g>", fixed: 2, left: 1},
		"one fix does not compile": {src: "<f:a> <g:BROKEN> <h:c>", want: "a <g:BROKEN> c", fixed: 2, left: 1, dropped: "undefined: BROKEN"},
		"a fix trades findings":    {src: "<f:[F]> <g:b>", want: "<f:[F]> b", fixed: 1, left: 1, dropped: "still be reported"},
		"one of two never settles": {src: "<f:a> <f:x*>", want: "<f:a> <f:x*>", left: 2, dropped: "still be reported"},
		"a fix never settles":      {src: "<f:x*> <g:b>", want: "<f:x*> b", fixed: 1, left: 1, dropped: "still be reported"},
	} {
		t.Run(name, func(t *testing.T) {
			file := write(t, filepath.Join(t.TempDir(), "a.go"), test.src)
			result := plan(t, file)
			if read(t, file) != test.src {
				t.Error("Plan wrote to the disk")
			}
			must(t, result.Write())
			if got := read(t, file); got != test.want || len(result.Fixed) != test.fixed || len(result.Left) != test.left {
				t.Errorf("got %q with %d fixed and %d left", got, len(result.Fixed), len(result.Left))
			}
			if got := slices.ContainsFunc(result.Dropped, func(d Dropped) bool { return strings.Contains(d.Reason, test.dropped) }); got != (test.dropped != "") {
				t.Errorf("dropped %v, want %q", result.Dropped, test.dropped)
			}
		})
	}
}

func TestFileEditedDuringTheFirstAnalysis(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "a.go"), "<f:a>")
	result, err := Plan(t.Context(), func(ctx context.Context, overlay map[string][]byte) (Analysis, error) {
		if len(overlay) == 0 {
			defer write(t, file, "new line <f:a>")
		}
		return markers(t, file)(ctx, overlay)
	})
	must(t, err)
	must(t, result.Write())
	if got := read(t, file); got != "new line a" {
		t.Errorf("got %q", got)
	}
}

func TestCancelledPlan(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Plan(ctx, markers(t, write(t, filepath.Join(t.TempDir(), "a.go"), "<f:a>"))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWriteKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	target, link := write(t, filepath.Join(dir, "real", "a.go"), "<f:a>\r\n"), filepath.Join(dir, "a.go")
	must(t, os.Chmod(target, 0o454))
	must(t, os.Symlink(target, link))
	must(t, plan(t, link).Write())
	info, err := os.Stat(target)
	must(t, err)
	if to, _ := os.Readlink(link); to != target || info.Mode() != 0o454 || read(t, target) != "a\r\n" {
		t.Errorf("link to %q, mode %v, text %q", to, info.Mode(), read(t, target))
	}
}

func TestWriteLeavesAChangedFileAndItsPartners(t *testing.T) {
	dir := t.TempDir()
	changed, partner, other := write(t, filepath.Join(dir, "a.go"), "<f:a>"), write(t, filepath.Join(dir, "b.go"), "<g:b>"), write(t, filepath.Join(dir, "c.go"), "<h:c>")
	result := plan(t, changed, partner, other)
	result.Fixed[1].Fix.Edits = append(result.Fixed[1].Fix.Edits, result.Fixed[0].Fix.Edits...)
	write(t, changed, "the user's work")
	if err := result.Write(); err == nil || !strings.Contains(err.Error(), "a.go was not fixed: it changed") {
		t.Errorf("got %v", err)
	}
	if got := []string{read(t, changed), read(t, partner), read(t, other)}; !slices.Equal(got, []string{"the user's work", "<g:b>", "c"}) {
		t.Errorf("got %q", got)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 || len(result.Fixed) != 1 || len(result.Left) != 2 {
		t.Errorf("%d files, %d fixed, %d left", len(entries), len(result.Fixed), len(result.Left))
	}
}

func TestGitAppliesTheDiff(t *testing.T) {
	root := t.TempDir()
	git := func(dir string, stdin *bytes.Buffer, args ...string) {
		t.Helper()
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin = dir, stdin
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args[0], err, out)
		}
	}
	git(root, &bytes.Buffer{}, "init")
	module := filepath.Join(root, "module")
	for _, test := range []struct{ name, text, applyIn string }{
		{"module/with space/é.go", "one\r\n<f:a>\r\n", module},
		{"module/no newline.go", "one\n<f:a>", module},
		{"sibling/a.go", "<f:a>\n", root},
	} {
		file := write(t, filepath.Join(root, test.name), test.text)
		var patch bytes.Buffer
		must(t, plan(t, file).Diff(&patch, module))
		git(test.applyIn, &patch, "-c", "core.autocrlf=false", "apply")
		if got, want := read(t, file), strings.Replace(test.text, "<f:a>", "a", 1); got != want {
			t.Errorf("%s: got %q, want %q", test.name, got, want)
		}
	}
}
