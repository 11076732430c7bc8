package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
	"github.com/conflictlint/conflictlint/internal/source"
)

const (
	file = "/repo/op/d\u00e9j\u00e0 vu,100%/a.go"
	// The globe takes four bytes, two UTF-16 units and two cells.
	code = "package a\r\n\r\nfunc f() {\r\n\tlog(\"\U0001F30D\"); c.Update(ctx, cm) // \x1b[2J\r\n}\r\n"
)

var call = finding.Span{File: file, Line: 4, Col: 15, EndLine: 4, EndCol: 32}

func printer() *Printer {
	return &Printer{Dir: "/repo/op", Root: "/repo", Files: source.New(map[string][]byte{file: []byte(code)})}
}

func sample() Report {
	start := strings.Index(code, "c.Update")
	return Report{Findings: []finding.Finding{{
		Rule: finding.StaleRetry, Package: "example.com/a", Function: "f", Span: call, Write: finding.Call{Span: call},
		Message: "100% of T{}\n::error::[a](b)",
		Related: []finding.Note{{Span: finding.Span{File: "/else/b.go", Line: 2, Col: 1}, Message: "the read"}},
		Fix:     &finding.Fix{Message: "read again", Edits: []finding.Edit{{File: file, Start: start, End: start + 1, Text: "api"}}},
	}}}
}

func render(t *testing.T, p *Printer, format Format, report Report) string {
	t.Helper()
	text, err := p.Render(format, report)
	loadtest.Must(t, err)
	return string(text)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestText(t *testing.T) {
	const (
		head    = "d\u00e9j\u00e0 vu,100%/a.go:4:15: 100% of T{}\\n::error::[a](b) (stale-retry)\n"
		excerpt = "     4 | log(\"\U0001F30D\"); c.Update(ctx, cm) // \\x1b[2J\n" +
			"       |            ^^^^^^^^^^^^^^^^^\n"
		tail = "\t/else/b.go:2:1: the read\n\tfix: read again\n"
	)
	p := printer()
	expect(t, render(t, p, Text, sample()), head+tail)
	p.Excerpt = true
	expect(t, render(t, p, Text, sample()), head+excerpt+tail+"\n")
	p.Color = true
	if got := render(t, p, Text, sample()); !strings.Contains(got, "\x1b[1;31m(stale-retry)\x1b[0m") || strings.Contains(got, "\x1b[2J") {
		t.Errorf("in colour: %q", got)
	}
}

func TestPlain(t *testing.T) {
	expect(t, Plain("a\tb \"\u00e9\" \\ \r\x00\xff\u202e\u009b"), "a\tb \"\u00e9\" \\ "+`\r\x00\xff\u202e\u009b`)
}

func TestGitHub(t *testing.T) {
	report := sample()
	report.Errors = []load.Error{{Message: "no module\n::warning::x"}}
	expect(t, render(t, printer(), GitHub, report),
		"::error file=op/d\u00e9j\u00e0 vu%2C100%25/a.go,line=4,endLine=4,col=13,endColumn=30,title=conflictlint stale-retry::"+
			"op/d\u00e9j\u00e0 vu,100%25/a.go:4:15: 100%25 of T{}\\n::error::[a](b) (stale-retry)%0A/else/b.go:2:1: the read%0Afix: read again\n"+
			"::error title=conflictlint::no module%0A::warning::x\n")
}

func TestJSON(t *testing.T) {
	expect(t, render(t, printer(), JSON, Report{}), "{}\n")

	report := sample()
	report.Errors = []load.Error{{Package: "example.com/a", Message: "crash"}, {Package: "example.com/b", Message: "broken"}}
	var tree map[string]map[string]json.RawMessage
	loadtest.Must(t, json.Unmarshal([]byte(render(t, printer(), JSON, report)), &tree))
	expect(t, compact(t, tree["example.com/a"]["conflictlint"]),
		`[{"category":"stale-retry","posn":"`+file+`:4:15","end":"`+file+`:4:32","message":"100% of T{}\n::error::[a](b) (stale-retry)",`+
			`"suggested_fixes":[{"message":"read again","edits":[{"filename":"`+file+`","start":39,"end":40,"new":"api"}]}],`+
			`"related":[{"posn":"/else/b.go:2:1","end":"/else/b.go:2:1","message":"the read"}],"tier":"default"}]`)
	expect(t, compact(t, tree["example.com/a"]["conflictlint-error"]), `{"error":"example.com/a: crash"}`)
	expect(t, compact(t, tree["example.com/b"]["conflictlint"]), `{"error":"example.com/b: broken"}`)
}

func compact[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	loadtest.Must(t, err)
	return string(text)
}

func TestWrites(t *testing.T) {
	span := finding.Span{File: "/repo/op/a.go", Line: 4, Col: 2}
	writes := []finding.Write{
		{Call: finding.Call{Span: span, Name: "Pods.Update", Function: "f"}, Class: "Conflict", Fates: []finding.Fate{finding.Lost, finding.Retried}},
		{Call: finding.Call{Span: span, Name: "Pods.Patch", Function: "g"}},
	}
	table, err := printer().RenderWrites(Text, writes, nil)
	loadtest.Must(t, err)
	expect(t, string(table), `PLACE     FUNCTION  WRITE        409       FATE
a.go:4:2  f         Pods.Update  Conflict  lost,retried
a.go:4:2  g         Pods.Patch   -         unknown
`)
}

func TestPathThroughSymlink(t *testing.T) {
	root := loadtest.Project(t, "-- real/pkg/a.go --\n")
	loadtest.Must(t, os.Symlink("real", filepath.Join(root, "link")))
	for dir, checkout := range map[string]string{"link": "real", "real": "link"} {
		p := Printer{Dir: filepath.Join(root, dir)}
		expect(t, p.Path(filepath.Join(root, checkout, "pkg/a.go")), filepath.FromSlash("pkg/a.go"))
	}
}
