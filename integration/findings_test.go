package integration

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// finding is what every route has to agree on.
type finding struct {
	place   string // file:line:column, from the project's folder
	rule    string
	message string // without the rule
}

func (f finding) String() string { return f.place + ": " + f.message + " (" + f.rule + ")" }

// sampleRules are those of the faults in the sample operator, in their order.
var sampleRules = []string{"update-no-retry", "stale-retry", "swallowed-conflict"}

// findingLine leaves out the indented lines that give the evidence, and what a
// driver puts after the rule.
var findingLine = regexp.MustCompile(`(?m)^(\S+\.go:\d+:\d+): (\S.*?) \(([a-z]+(?:-[a-z]+)+)\)(?:$|: | \(conflictlint\)$)`)

func (p *project) finding(place, rule, message string) finding {
	place = strings.TrimPrefix(filepath.Clean(place), p.dir+"/")
	return finding{place, rule, strings.TrimSuffix(message, " ("+rule+")")}
}

func (p *project) parseText(text string) []finding {
	var findings []finding
	for _, match := range findingLine.FindAllStringSubmatch(text, -1) {
		findings = append(findings, p.finding(match[1], match[3], match[2]))
	}
	return findings
}

// refused returns the findings of a script that fails with exit code 1, as it
// also would if the driver did not build.
func (p *project) refused(script string) []finding {
	p.t.Helper()
	output := p.expect(1, script).output()
	findings := p.parseText(output)
	if len(findings) == 0 {
		p.t.Fatalf("no findings from\n%s\n\n%s", script, output)
	}
	return findings
}

// parseJSON reads go vet's form: an object, or one for each package.
func (p *project) parseJSON(text string) []finding {
	p.t.Helper()
	var findings []finding
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var tree map[string]map[string][]struct{ Category, Posn, Message string }
		if err := decoder.Decode(&tree); err != nil {
			p.t.Fatalf("%v in:\n%s", err, text)
		}
		for _, byAnalyzer := range tree {
			for _, d := range byAnalyzer["conflictlint"] {
				findings = append(findings, p.finding(d.Posn, d.Category, d.Message))
			}
		}
	}
	return findings
}

// reference returns the command's findings on the project as it is now.
func (p *project) reference(flags string) []finding {
	p.t.Helper()
	o := p.run(command + " -json " + flags)
	if o.exit != 0 && o.exit != 3 {
		p.t.Fatalf("the command's exit code is %d:\n%s", o.exit, o.output())
	}
	return p.parseJSON(o.stdout)
}

// agree checks that a route has the command's findings, and that they are of
// these rules.
func (p *project) agree(got []finding, rules ...string) {
	p.t.Helper()
	p.compare(got, p.reference(""))
	p.wantRules(got, rules...)
}

func (p *project) wantRules(findings []finding, want ...string) {
	p.t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, f.rule)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		p.t.Errorf("findings of the rules %q, want %q", got, want)
	}
}

func (p *project) compare(got, want []finding) {
	p.t.Helper()
	surplus := map[finding]int{}
	for _, f := range got {
		surplus[f]++
	}
	for _, f := range want {
		surplus[f]--
	}
	for f, n := range surplus {
		if n > 0 {
			p.t.Errorf("only this route reports %s", f)
		} else if n < 0 {
			p.t.Errorf("only the command reports %s", f)
		}
	}
}

func sampleRulesBut(rule string) []string {
	return slices.DeleteFunc(slices.Clone(sampleRules), func(other string) bool { return other == rule })
}

// The lines of the sample that the tests put comments on.
const (
	staleWrite    = "_, err := r.Secrets.Update(ctx, secret, metav1.UpdateOptions{})"
	importedWrite = "_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})"
)

// testDriver checks what every go/analysis driver owes. It follows a run of lint
// on the plain sample, so each step also meets a filled cache.
func testDriver(p *project, lint string) {
	p.step("ignore comment at a write in another package", func(_ *testing.T, p *project) {
		p.edit("store/store.go", importedWrite, importedWrite+" //conflictlint:ignore swallowed-conflict readers also poll")
		p.agree(p.refused(lint), sampleRulesBut("swallowed-conflict")...)
	})
	p.step("cgo", func(_ *testing.T, p *project) {
		p.edit("rotate/rotate.go", "import (", "import \"C\"\n\nimport (")
		p.edit("rotate/rotate.go", staleWrite, staleWrite+" //conflictlint:ignore stale-retry one writer")
		p.agree(p.refused(lint), sampleRulesBut("stale-retry")...)
	})
	p.step("CRLF and a byte order mark", func(_ *testing.T, p *project) {
		p.write("rotate/rotate.go", "\uFEFF"+strings.ReplaceAll(p.read("rotate/rotate.go"), "\n", "\r\n"))
		p.agree(p.refused(lint), sampleRules...)
	})
	p.step("changed settings file", func(_ *testing.T, p *project) {
		p.write(".conflictlint.yaml", "rules:\n  stale-retry: off\n")
		p.agree(p.refused(lint), sampleRulesBut("stale-retry")...)
	})
	p.step("invalid settings file", func(t *testing.T, p *project) {
		p.write(".conflictlint.yaml", "rules:\n  stale-retyr: off\n")
		for range 2 { // a cached run must fail too
			wantText(t, p.expect(1, lint).output(), ".conflictlint.yaml:2", `"stale-retry"`)
		}
	})
}

// wantFixed checks that the faults are gone and the code is still sound.
func (p *project) wantFixed() {
	p.t.Helper()
	p.must("go build -o /dev/null ./...")
	if unformatted := p.must("gofmt -l ."); unformatted != "" {
		p.t.Errorf("not gofmt-clean: %s", unformatted)
	}
	p.wantRules(p.reference(""))
}
