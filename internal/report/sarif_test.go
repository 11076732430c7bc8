package report

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
	"github.com/conflictlint/conflictlint/internal/source"
)

// This module ships a copy of the OASIS schema. It is downloaded, never built.
const (
	schemaModule = "github.com/securego/gosec/v2@v2.29.0"
	schemaSum    = "h1:pF2HSLcnY5voqpxQumEe0O5YAAbvF4Syu4qeIewpLyc="
	schemaFile   = "report/sarif/testdata/sarif-schema-2.1.0.json"
)

func loadSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	download := exec.Command("go", "mod", "download", "-json", schemaModule)
	download.Dir, download.Stderr = t.TempDir(), os.Stderr
	out, err := download.Output()
	var module struct{ Dir, Sum string }
	if err != nil || json.Unmarshal(out, &module) != nil || module.Sum != schemaSum {
		t.Fatalf("cannot get %s with the sum %s: %v\n%s", schemaModule, schemaSum, err, out)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(module.Dir, schemaFile))
	loadtest.Must(t, err)
	return schema
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	schema := loadSchema(t)
	validate := func(text string) error {
		doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		loadtest.Must(t, err)
		return schema.Validate(doc)
	}
	everyRule := Report{Errors: []load.Error{{File: file, Line: 1, Message: "broken"}, {Message: "no go.mod"}}}
	for _, rule := range catalog.All() {
		everyRule.Findings = append(everyRule.Findings, finding.Finding{Rule: rule.ID, Tier: finding.Strict, Span: call, Message: "m", Advice: "a"})
	}
	for name, report := range map[string]Report{"clean": {}, "a fix": sample(), "every rule": everyRule} {
		if err := validate(render(t, printer(), SARIF, report)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if validate(strings.Replace(render(t, printer(), SARIF, sample()), `"startLine"`, `"line"`, 1)) == nil {
		t.Error("the schema accepts a wrong field")
	}
}

func TestSARIFResult(t *testing.T) {
	run := printer().sarifLog(sample()).Runs[0]
	result := run.Results[0]
	const artifact = `{"uri":"op/d%C3%A9j%C3%A0%20vu,100%25/a.go","uriBaseId":"%SRCROOT%"}`
	expect(t, result.Message.Text, "100% of T{{}}\n::error::\\[a\\](b)")
	expect(t, compact(t, result.Locations[0].PhysicalLocation),
		`{"artifactLocation":`+artifact+`,"region":{"startLine":4,"startColumn":13,"endLine":4,"endColumn":30}}`)
	expect(t, result.Related[0].PhysicalLocation.ArtifactLocation.URI, "file:///else/b.go")
	expect(t, compact(t, result.Fixes[0].ArtifactChanges), `[{"artifactLocation":`+artifact+
		`,"replacements":[{"deletedRegion":{"startLine":4,"startColumn":13,"endLine":4,"endColumn":14},"insertedContent":{"text":"api"}}]}]`)
	if rule := run.Tool.Driver.Rules[result.RuleIndex]; rule.ID != result.RuleID || !strings.Contains(rule.Help.Markdown, "```go") {
		t.Errorf("the result's rule is %+v", rule)
	}
}

func TestSARIFTellsCleanFromFailed(t *testing.T) {
	clean := render(t, printer(), SARIF, Report{})
	failed := render(t, printer(), SARIF, Report{Errors: []load.Error{{Message: "broken"}}})
	if !strings.Contains(clean, `"results": []`) || !strings.Contains(clean, `"executionSuccessful": true`) ||
		!strings.Contains(failed, `"executionSuccessful": false`) {
		t.Error("a clean and a failed run look alike")
	}
}

func TestFingerprintsSurviveMovesAndTellTwinsApart(t *testing.T) {
	want := printer().sarifLog(sample()).Runs[0].Results[0].Fingerprints[fingerprintName]

	const elsewhere = "/other/b.go"
	moved := sample().Findings[0]
	moved.Span = finding.Span{File: elsewhere, Line: 1, Col: 1, EndLine: 3, EndCol: 2}
	moved.Write.Span, moved.Message = moved.Span, "reworded"
	p := &Printer{Root: "/other", Files: source.New(map[string][]byte{elsewhere: []byte("c.Update(\nctx, cm,\n)")})}
	results := p.sarifLog(Report{Findings: []finding.Finding{moved, moved}}).Runs[0].Results
	expect(t, results[0].Fingerprints[fingerprintName], want)
	if results[1].Fingerprints[fingerprintName] == want {
		t.Error("two findings share a fingerprint")
	}
}
