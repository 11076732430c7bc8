package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"honnef.co/go/tools/sarif"

	"github.com/conflictlint/conflictlint/internal/baseline"
	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/version"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sourceRoot  = "%SRCROOT%"
	// fingerprintName must change with the way in which fingerprints are made.
	fingerprintName = "conflictlint/v1"
)

// These types stand in for those of package sarif that lack a field, or that
// leave out the empty list of results, which marks a clean run.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		sarif.ReportingDescriptor
		FullDescription sarif.Message `json:"fullDescription"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string        `json:"level"`
		Message sarif.Message `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarif.Message     `json:"message"`
		Locations    []sarif.Location  `json:"locations"`
		Related      []sarif.Location  `json:"relatedLocations,omitempty"`
		Fixes        []sarif.Fix       `json:"fixes,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
)

func (p *Printer) sarifLog(report Report) sarifLog {
	run := sarifRun{
		Tool:       sarifTool{sarifDriver{Name: toolName, Version: version.String(), Rules: sarifRules()}},
		ColumnKind: "utf16CodeUnits",
		Results:    []sarifResult{},
	}
	seen := map[baseline.Key]int{}
	for _, found := range report.Findings {
		result := p.sarifResult(found)
		result.RuleIndex = slices.IndexFunc(run.Tool.Driver.Rules, func(rule sarifRule) bool { return rule.ID == found.Rule })
		key := baseline.EntryFor(found, p.Files).Key()
		seen[key]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", key.Package, key.Function, key.Rule, key.Write))
		result.Fingerprints = map[string]string{fingerprintName: fmt.Sprintf("%x:%d", sum[:16], seen[key])}
		run.Results = append(run.Results, result)
	}
	invocation := sarifInvocation{Successful: len(report.Errors) == 0}
	for _, err := range report.Errors {
		err.File, _ = p.fromRoot(err.File)
		invocation.Notifications = append(invocation.Notifications, sarifNotification{sarif.Error, sarifText(err.Error())})
	}
	run.Invocations = []sarifInvocation{invocation}
	return sarifLog{Schema: sarifSchema, Version: sarif.Version, Runs: []sarifRun{run}}
}

func sarifRules() []sarifRule {
	var rules []sarifRule
	for _, rule := range catalog.All() {
		tier := finding.Default
		if rule.Default == "" {
			tier = finding.Strict
		}
		rules = append(rules, sarifRule{
			ReportingDescriptor: sarif.ReportingDescriptor{
				ID:                   rule.ID,
				ShortDescription:     sarif.Message{Text: rule.Summary},
				Help:                 sarif.Message{Text: rule.Explain(), Markdown: rule.Markdown()},
				DefaultConfiguration: sarif.ReportingConfiguration{Enabled: true, Level: sarifLevel(tier)},
			},
			FullDescription: sarif.Message{Text: rule.Why},
		})
	}
	return rules
}

func sarifLevel(tier finding.Tier) string {
	if tier == finding.Strict {
		return sarif.Warning
	}
	return sarif.Error
}

func (p *Printer) sarifResult(found finding.Finding) sarifResult {
	message := found.Message
	if found.Fix == nil && found.Advice != "" {
		message += "\nAdvice: " + found.Advice
	}
	result := sarifResult{
		RuleID:    found.Rule,
		Level:     sarifLevel(found.Tier),
		Message:   sarifText(message),
		Locations: []sarif.Location{{PhysicalLocation: p.sarifPlace(found.Span)}},
	}
	for i, note := range found.Related {
		result.Related = append(result.Related, sarif.Location{
			ID: i + 1, Message: new(sarifText(note.Message)), PhysicalLocation: p.sarifPlace(note.Span),
		})
	}
	if found.Fix != nil && len(found.Fix.Edits) > 0 {
		result.Fixes = []sarif.Fix{p.sarifFix(found.Fix)}
	}
	return result
}

func (p *Printer) sarifFix(fix *finding.Fix) sarif.Fix {
	var changes []sarif.ArtifactChange
	for _, edit := range fix.Edits {
		place := p.sarifPlace(p.Files.Span(edit))
		i := slices.IndexFunc(changes, func(c sarif.ArtifactChange) bool { return c.ArtifactLocation == place.ArtifactLocation })
		if i < 0 {
			i, changes = len(changes), append(changes, sarif.ArtifactChange{ArtifactLocation: place.ArtifactLocation})
		}
		changes[i].Replacements = append(changes[i].Replacements, sarif.Replacement{
			DeletedRegion: place.Region, InsertedContent: sarif.ArtifactContent{Text: edit.Text},
		})
	}
	return sarif.Fix{Description: sarifText(fix.Message), ArtifactChanges: changes}
}

func (p *Printer) sarifPlace(span finding.Span) sarif.PhysicalLocation {
	var artifact sarif.ArtifactLocation
	if file, inside := p.fromRoot(span.File); inside {
		artifact.URI, artifact.URIBaseID = (&url.URL{Path: file}).String(), sourceRoot
	} else {
		artifact.URI = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}).String()
	}
	span = ended(span)
	return sarif.PhysicalLocation{ArtifactLocation: artifact, Region: sarif.Region{
		StartLine: span.Line, StartColumn: p.editorColumn(span.File, span.Line, span.Col),
		EndLine: span.EndLine, EndColumn: p.editorColumn(span.File, span.EndLine, span.EndCol),
	}}
}

// In a SARIF message, braces are placeholders and "[text](target)" is a link.
var escapeMessage = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

func sarifText(text string) sarif.Message { return sarif.Message{Text: escapeMessage.Replace(text)} }
