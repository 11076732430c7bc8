package fix_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/conflictlint/conflictlint/internal/apply"
	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// module is a copy of a folder of testdata, with a cache of its own.
type module struct {
	*testing.T
	source, dir string
	env         []string
}

func newModule(t *testing.T, name string) module {
	t.Helper()
	m := module{t, filepath.Join("testdata", name), t.TempDir(), append(os.Environ(), "GOWORK=off", "CONFLICTLINT_CACHE="+t.TempDir())}
	m.must(os.CopyFS(m.dir, os.DirFS(m.source)))
	for _, file := range []string{"go.mod", "go.sum"} {
		if _, err := os.Stat(filepath.Join(m.dir, file)); errors.Is(err, fs.ErrNotExist) {
			m.must(os.WriteFile(filepath.Join(m.dir, file), m.read(filepath.Join("..", "..", "testdata", file)), 0o600))
		}
	}
	return m
}

func (m module) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m module) read(name string) []byte {
	m.Helper()
	data, err := os.ReadFile(name)
	m.must(err)
	return data
}

func (m module) run(overlay map[string][]byte, editOthers bool) apply.Analysis {
	m.Helper()
	result, err := driver.Run(m.Context(), driver.Config{Dir: m.dir, Env: m.env, Overlay: overlay, Fixes: true, EditOthers: editOthers})
	m.must(err)
	analysis := apply.Analysis{Findings: result.Findings()}
	for _, e := range result.Errors {
		analysis.Errors = append(analysis.Errors, apply.CompileError{File: e.File, Message: e.Message})
	}
	return analysis
}

func (m module) plan() *apply.Result {
	m.Helper()
	result, err := apply.Plan(m.Context(), func(_ context.Context, overlay map[string][]byte) (apply.Analysis, error) {
		analysis := m.run(overlay, true)
		if len(overlay) == 0 && len(analysis.Errors) > 0 {
			m.Fatalf("the fixture does not compile: %v", analysis.Errors)
		}
		return analysis, nil
	})
	m.must(err)
	return result
}

func (m module) golden(name string, got []byte) {
	m.Helper()
	name = filepath.Join(m.source, name+".golden")
	if *update {
		m.must(os.WriteFile(name, got, 0o644))
	}
	if diff := udiff.Unified(name, "got", string(m.read(name)), string(got)); diff != "" {
		m.Errorf("run with -update if this is right:\n%s", diff)
	}
}

func (m module) wantFormatted(name string, src []byte) {
	m.Helper()
	if formatted, err := format.Source(src); err != nil || !bytes.Equal(formatted, src) {
		m.Errorf("%s is not formatted: %v\n%s", name, err, udiff.Unified("got", "gofmt", string(src), string(formatted)))
	}
}

// TestGolden fixes each fixture until it settles. The module "cancelling" uses
// a release of client-go whose retry returns nil for a cancelled context.
func TestGolden(t *testing.T) {
	for _, name := range []string{"current", "cancelling"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newModule(t, name)
			result := m.plan()
			for _, file := range result.Files {
				m.golden(strings.TrimPrefix(file.Name, m.dir), file.New)
				m.wantFormatted(file.Name, file.New)
			}
			if goldens, _ := filepath.Glob(filepath.Join(m.source, "*", "*.golden")); len(goldens) != len(result.Files) {
				t.Errorf("%d files were fixed, and %d have a golden file", len(result.Files), len(goldens))
			}
			var report bytes.Buffer
			for _, f := range result.Fixed {
				fmt.Fprintf(&report, "fixed %s.%s (%s): %s\n", filepath.Base(f.Package), f.Function, f.Rule, f.Fix.Message)
			}
			for _, f := range result.Left {
				fmt.Fprintf(&report, "left %s.%s (%s): %s\n", filepath.Base(f.Package), f.Function, f.Rule, f.Advice)
			}
			for _, d := range result.Dropped {
				fmt.Fprintf(&report, "dropped %s.%s (%s): %s\n", filepath.Base(d.Finding.Package), d.Finding.Function, d.Finding.Rule, d.Reason)
			}
			m.golden("report", bytes.Join(slices.SortedFunc(bytes.Lines(report.Bytes()), bytes.Compare), nil))

			m.must(result.Write())
			if again := m.plan(); len(again.Files) > 0 {
				t.Errorf("a second run changes %s", again.Files[0].Name)
			}
		})
	}
}

// applyBlindly applies every edit at once, as golangci-lint and go vet do.
func (m module) applyBlindly(findings []finding.Finding) map[string][]byte {
	m.Helper()
	edits := map[string][]finding.Edit{}
	for _, f := range findings {
		if (f.Fix == nil) == (f.Advice == "") {
			m.Errorf("%s: want a fix or advice, got %v and %q", f.Span, f.Fix, f.Advice)
		}
		if f.Fix == nil {
			continue
		}
		for _, e := range f.Fix.Edits {
			if filepath.Dir(e.File) != filepath.Dir(f.Span.File) {
				m.Errorf("%s: the fix edits another package: %s", f.Span, e.File)
			}
			edits[e.File] = append(edits[e.File], e)
		}
	}
	overlay := map[string][]byte{}
	for name := range edits {
		var err error
		overlay[name], err = syntax.Apply(m.read(name), edits[name])
		m.must(err)
	}
	if errs := m.run(overlay, false).Errors; len(errs) > 0 {
		m.Errorf("the fixed code does not compile: %v", errs)
	}
	return overlay
}

func TestFixesApplyBlindly(t *testing.T) {
	t.Parallel()
	m := newModule(t, "current")
	findings := m.run(nil, false).Findings
	if fixed := m.applyBlindly(findings); len(fixed) < 8 {
		t.Errorf("only %d files were fixed", len(fixed))
	}
	i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Function == "OtherPackage" })
	if i < 0 || !strings.Contains(findings[i].Advice, "store.go") {
		t.Errorf("the advice for a fix in another package does not name its place")
	}
}

func TestFixesThatShareAnImport(t *testing.T) {
	t.Parallel()
	m := newModule(t, "imports")
	findings := m.run(nil, false).Findings
	if len(findings) != 4 {
		t.Fatalf("got %d findings, want 4", len(findings))
	}
	fixed := m.applyBlindly(findings)
	for name, src := range fixed {
		m.wantFormatted(name, src)
	}
	if left := slices.DeleteFunc(m.run(fixed, false).Findings, func(f finding.Finding) bool { return f.Tier == finding.Strict }); len(left) > 0 {
		t.Errorf("still reported: %v", left)
	}
	for i := range findings {
		m.applyBlindly(findings[i : i+1])
	}
}

func TestLineEndingsAndBOM(t *testing.T) {
	t.Parallel()
	m := newModule(t, "imports")
	windows := func(src []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(src, []byte("\n"), []byte("\r\n"))...)
	}
	want := m.plan().Files
	for _, file := range want {
		m.must(os.WriteFile(file.Name, windows(file.Old), 0o600))
	}
	got := m.plan().Files
	if len(got) != 2 || !slices.EqualFunc(got, want, func(a, b apply.File) bool { return bytes.Equal(a.New, windows(b.New)) }) {
		t.Errorf("got %q, want the same fixes as for LF", got)
	}
}

func TestGeneratedFileIsLeftAlone(t *testing.T) {
	t.Parallel()
	m := newModule(t, "imports")
	name := filepath.Join(m.dir, "adds.go")
	m.must(os.WriteFile(name, append([]byte("// Code generated by a tool. DO NOT EDIT.\n\n"), m.read(name)...), 0o600))
	result := m.plan()
	if slices.ContainsFunc(result.Files, func(f apply.File) bool { return f.Name == name }) {
		t.Error("the generated file was fixed")
	}
	if !slices.ContainsFunc(result.Left, func(f finding.Finding) bool { return strings.Contains(f.Advice, "adds.go is generated") }) {
		t.Errorf("no advice says why: %v", result.Left)
	}
}

func TestVendoredModuleThatLacksAnImport(t *testing.T) {
	t.Parallel()
	m := newModule(t, "imports")
	vendor := func() {
		cmd := exec.Command("go", "mod", "vendor")
		cmd.Dir, cmd.Env = m.dir, m.env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go mod vendor: %v\n%s", err, out)
		}
	}
	vendor()
	result := m.plan()
	if len(result.Left) > 0 || len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "go mod vendor") {
		t.Fatalf("%d left, %d dropped, notes %q", len(result.Left), len(result.Dropped), result.Notes)
	}
	m.must(result.Write())
	vendor()
	if after := m.run(nil, false); len(after.Errors)+len(after.Findings) > 0 {
		t.Errorf("after go mod vendor: %v", after)
	}
}
