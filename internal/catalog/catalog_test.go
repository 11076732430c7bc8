package catalog

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestEveryRuleIsComplete(t *testing.T) {
	described, err := files.ReadDir("rules")
	if err != nil {
		t.Fatal(err)
	}
	if len(described) != len(All()) {
		t.Errorf("rules/ has %d files for %d rules", len(described), len(All()))
	}
	for _, rule := range All() {
		for part, text := range map[string]string{
			"summary": rule.Summary, "why": rule.Why, "default or strict": rule.Default + rule.Strict, "fix": rule.Fix,
		} {
			if !strings.HasSuffix(text, ".") {
				t.Errorf("%s: the part %q is missing or is no sentence", rule.ID, part)
			}
		}
		if len(rule.Summary) > 57 {
			t.Errorf("%s: the summary does not fit on its line of -h", rule.ID)
		}
		for _, example := range rule.examples() {
			formatted, err := format.Source([]byte(example.text))
			if example.text == "" || err != nil || string(formatted) != example.text {
				t.Errorf("%s: the %s example is missing or not gofmt-clean (%v)", rule.ID, example.title, err)
			}
		}
	}
}

func TestResolve(t *testing.T) {
	for name, want := range map[string]string{
		"stale-retry":        "stale-retry",
		"Stale_Retry":        "stale-retry",
		"swalowed-conflict":  `unknown rule "swalowed-conflict"; did you mean "swallowed-conflict"?`,
		"masked":             `unknown rule "masked"; did you mean "masked-conflict"?`,
		"UpdateNoRetry":      `unknown rule "UpdateNoRetry"; did you mean "update-no-retry"?`,
		"terminal-conflicts": `unknown rule "terminal-conflicts"; did you mean "terminal-conflict"?`,
	} {
		got, err := Resolve(name)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("Resolve(%q) gives %s, want %s", name, got, want)
		}
	}
}

func TestManualIsCurrent(t *testing.T) {
	const page = "../../docs/rules.md"
	if *update {
		if err := os.WriteFile(page, []byte(manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(text), "\r\n", "\n") != manual() {
		t.Error("docs/rules.md is out of date; run: go test ./internal/catalog -update")
	}
}

func manual() string {
	groups := append(Passes(), Pass{Theme: "Ignore comments"})
	var index, body strings.Builder
	for _, pass := range groups {
		fmt.Fprintf(&body, "\n## %s\n", strings.TrimPrefix(pass.Name+": "+pass.Theme, ": "))
		for _, rule := range OfPass(pass.Name) {
			fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s | %s |\n", rule.ID, rule.Tiers(), rule.Summary)
			fmt.Fprintf(&body, "\n### %s\n\n%s", rule.ID, rule.Markdown())
		}
	}
	return manualIntro + "| Rule | Tier | Finds |\n|---|---|---|\n" + index.String() + body.String()
}

const manualIntro = "<!-- Generated from internal/catalog/rules by `go test ./internal/catalog -update`. -->\n" + `
# Rules

A rule fires on what becomes of a write's error or of its object, never on the shape of one call. An Update with no
retry is fine when its error reaches a reconciler that runs again.

The **default** tier reports what the code itself shows to fail, and is fit to break a build. The **strict** tier adds
what depends on intent or on callers that cannot be seen. One fault gets one finding, and the strict tier never
displaces a default finding.

` + "`conflictlint -explain RULE` prints a rule's section. [Fixes](fixes.md) says when `-fix` can make the change.\n\n"
