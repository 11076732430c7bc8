package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestMain lets the test binary stand in for conflictlint. It then prints the
// answer that the test has left in the module.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, "./...") {
		os.Exit(m.Run())
	}
	name := "findings"
	if slices.Contains(os.Args, "-writes") {
		name = "writes"
	}
	answer, err := os.ReadFile(name)
	if err != nil {
		panic(err)
	}
	code, text, _ := strings.Cut(string(answer), " ")
	fmt.Print(text)
	fmt.Fprint(os.Stderr, "said on stderr")
	exit, _ := strconv.Atoi(code)
	os.Exit(exit)
}

const (
	labelHeader = "file\tline\tverdict\trules\ttier\tspans\treason\n"
	someLabels  = labelHeader +
		"op/pkg/a.go\t10\tbug\tstale-retry\tdefault\top/pkg/a.go:10-12; op/b.go:5\t\"Found\" in a second span.\n" +
		"op/pkg/a.go\t20\tbug\tlost-mutation\tdefault\t\tMissed.\n" +
		"op/pkg/a.go\t30\tbug\tlost-mutation\tstrict\t\tNot a default fault.\n" +
		"op/pkg/a.go\t40\tfine\tstale-retry\t-\top/pkg/a.go:40-42;op/b.go:5\tOverlaps the first.\n" +
		"op/pkg/a.go\t50\tunsure\tstale-retry\t-\t\tNot counted.\n"
	someWrites = `0 {"writes": [{"fates": ["lost", "unknown"]}, {"fates": ["retried"]}, {"fates": ["final"]}, {"fates": ["lost"]}]}`
)

// A bed is a folder of labels and one of checkouts.
type bed struct {
	*testing.T
	options
	list string
}

func newBed(t *testing.T) *bed {
	binary, err := os.Executable()
	must(t, err)
	checkouts, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return &bed{t, options{binary: binary, labels: t.TempDir(), checkouts: checkouts}, "name\trepository\tcommit\tmodule\n"}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *bed) write(text string, path ...string) {
	name := filepath.Join(path...)
	must(b.T, os.MkdirAll(filepath.Dir(name), 0o777))
	must(b.T, os.WriteFile(name, []byte(text), 0o666))
}

func (b *bed) git(name string, args ...string) string {
	text, err := output(b.Context(), filepath.Join(b.checkouts, name), nil, "git", args...)
	must(b.T, err)
	return strings.TrimSpace(string(text))
}

func (b *bed) commit(name string) {
	b.git(name, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "--allow-empty", "-m", "test")
}

// add makes a project whose module is in op/. In findings, ROOT is the checkout.
func (b *bed) add(name, findings string) {
	root := filepath.Join(b.checkouts, name)
	b.write("module example.com/op\n", root, "op/go.mod")
	b.write(strings.ReplaceAll(findings, "ROOT", filepath.ToSlash(root)), root, "op/findings")
	b.write(someWrites, root, "op/writes")
	b.write(someLabels, b.labels, name+".tsv")
	b.git(name, "init")
	b.commit(name)
	b.list += fmt.Sprintf("%s\towner/%[1]s\t%s\top\n", name, b.git(name, "rev-parse", "HEAD"))
}

func (b *bed) run() (string, error) {
	b.write(b.list, b.labels, "corpus.tsv")
	var out strings.Builder
	err := run(b.Context(), &out, b.options)
	return out.String(), err
}

func TestDifferencesAndTable(t *testing.T) {
	b := newBed(t)
	b.add("one", `1 {
		"example.com/op/pkg": {"conflictlint": [
			{"category": "r1", "posn": "ROOT/op/pkg/a.go:43:1"}, {"category": "r2", "posn": "ROOT/op/pkg/a.go:42:7"},
			{"category": "r3", "posn": "ROOT/op/pkg/a.go:50:1"}]},
		"example.com/op": {"conflictlint": [{"category": "r4", "posn": "ROOT/op/b.go:5:2"}, {"category": "r4", "posn": "ROOT/op/b.go:5:9"}]},
		"example.com/op/ui": {"conflictlint": {"error": "no assets\n\tnot analysed for want of example.com/op/ui: example.com/op/web"}}}`)
	b.list += "absent\towner/absent\tabc\t.\n"
	b.add("two", `3 {"example.com/op/pkg": {"conflictlint": [
		{"category": "r", "posn": "ROOT/op/pkg/a.go:12:1"}, {"category": "r", "posn": "ROOT/op/pkg/a.go:20:1"}]}}`)
	got, err := b.run()
	must(t, err)
	const want = `NOT ANALYSED one: example.com/op/ui, example.com/op/web (no labels there): no assets
FALSE ALARM one/op/pkg/a.go:42 r2
UNLABELLED one/op/pkg/a.go:43 r1
MISSED one/op/pkg/a.go:20 lost-mutation
SKIPPED absent: no checkout of owner/absent at abc

PROJECT  FINDINGS  RIGHT  WRONG  UNSURE  UNLABELLED  PRECISION  FOUND  RECALL  WRITES  UNKNOWN
one      4         1      1      1       1           33.3%      1/2    50.0%   4       25.0%
two      2         2      0      0       0           100.0%     2/2    100.0%  4       25.0%
total    6         3      1      1       1           60.0%      3/4    75.0%   8       25.0%
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}

	b.only = []string{"two"}
	if got, err = b.run(); err != nil || strings.Contains(got, "one") || !strings.Contains(got, "\ntwo ") {
		t.Errorf("for project two alone, got %v and:\n%s", err, got)
	}
}

func TestAProjectThatCannotBeScoredSparesTheOthers(t *testing.T) {
	answer := func(file, text string) func(*bed) {
		return func(b *bed) { b.write(text, b.checkouts, "faulty/op", file) }
	}
	labels := func(text string) func(*bed) { return func(b *bed) { b.write(text, b.labels, "faulty.tsv") } }
	for want, spoil := range map[string]func(*bed){
		"but the labels are for owner/faulty at": func(b *bed) { b.commit("faulty") },
		"exit status 2: said on stderr":          answer("findings", "2 {}"),
		"exit status 1: said on stderr":          answer("findings", "1 "),
		"output of conflictlint -json -writes":   answer("writes", "0 PLACE"),
		"example.com/op/pkg, which could not be analysed: below": answer("findings",
			`1 {"x": {"conflictlint": {"error": "below\n\tnot analysed for want of x: a, example.com/op/pkg"}}}`),
		"b and 3 more, which could not be analysed": answer("findings",
			`1 {"x": {"conflictlint": {"error": "below\n\tnot analysed for want of x: a, b and 3 more"}}}`),
		"example.com/op/pkg, which could not be analysed: broken": answer("findings",
			`1 {"example.com/op/pkg": {"conflictlint-error": {"error": "broken"}}}`),
		"no write was analysed: no modules": func(b *bed) {
			answer("findings", `1 {"command-line-arguments": {"conflictlint": {"error": "no modules"}}}`)(b)
			answer("writes", `1 {"writes": []}`)(b)
		},
		`faulty.tsv:1: there is no column "line"`: labels("file\n"),
		"faulty.tsv:2: the row has 2 columns":     labels(labelHeader + "a.go\t1\n"),
		`faulty.tsv:2: the verdict is "good"`:     labels(labelHeader + "a.go\t1\tgood\tr\t-\t\t\n"),
		`faulty.tsv:2: the tier of a bug is "-"`:  labels(labelHeader + "a.go\t1\tbug\tr\t-\t\t\n"),
		`faulty.tsv:2: "a.go:9-3" is neither`:     labels(labelHeader + "a.go\t1\tfine\tr\t-\ta.go:9-3\t\n"),
	} {
		t.Run(want, func(t *testing.T) {
			b := newBed(t)
			b.add("faulty", "0 {}")
			b.add("sound", "0 {}")
			spoil(b)
			got, err := b.run()
			if err == nil || !strings.HasPrefix(err.Error(), "faulty: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("the error is %v", err)
			}
			if strings.Contains(got, "faulty") || !strings.Contains(got, "\nsound ") {
				t.Errorf("want only the sound project scored, got:\n%s", got)
			}
		})
	}
}

func TestScoringNothingIsAnError(t *testing.T) {
	b := newBed(t)
	b.list += "absent\towner/absent\tabc\t.\n"
	if _, err := b.run(); err == nil || !strings.Contains(err.Error(), "none of the projects") {
		t.Errorf("with no checkout, the error is %v", err)
	}
	b.only = []string{"misspelt"}
	if _, err := b.run(); err == nil || !strings.Contains(err.Error(), `no project "misspelt"`) {
		t.Errorf("with an unknown name, the error is %v", err)
	}
}

func TestTheLabelsAreWellFormed(t *testing.T) {
	projects, err := readProjects("labels/corpus.tsv")
	must(t, err)
	for _, p := range projects {
		if _, err := readLabels(filepath.Join("labels", p.name+".tsv")); err != nil {
			t.Error(err)
		}
	}
	if files, _ := filepath.Glob("labels/*.tsv"); len(files) != len(projects)+1 {
		t.Errorf("corpus.tsv lists %d projects, but the files are %q", len(projects), files)
	}
}
