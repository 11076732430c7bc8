package integration

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const actionRef = "conflictlint/conflictlint@main"

type workflowStep struct {
	Name             string            `yaml:"name,omitempty"`
	If               string            `yaml:"if,omitempty"`
	Uses             string            `yaml:"uses,omitempty"`
	With             map[string]string `yaml:"with,omitempty"`
	Shell            string            `yaml:"shell,omitempty"`
	WorkingDirectory string            `yaml:"working-directory,omitempty"`
	Env              map[string]string `yaml:"env,omitempty"`
	Run              string            `yaml:"run,omitempty"`
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []workflowStep }
}

func (p *project) readAction() action {
	p.t.Helper()
	var a action
	if err := yaml.Unmarshal([]byte(p.read("../conflictlint/action.yml")), &a); err != nil {
		p.t.Fatal(err)
	}
	return a
}

// runAction does what GitHub's runner does with the action's shell steps. The
// machine's Go stands in for the step that installs one.
func (p *project) runAction(with map[string]string) outcome {
	p.t.Helper()
	a := p.readAction()
	var pairs []string
	for name, input := range a.Inputs {
		value, given := with[name]
		if !given {
			value = input.Default
		}
		pairs = append(pairs, "${{ inputs."+name+" }}", value)
	}
	expand := strings.NewReplacer(pairs...).Replace

	var last outcome
	temp := p.t.TempDir()
	for _, step := range a.Runs.Steps {
		if step.Run == "" {
			continue
		}
		runner := project{t: p.t, dir: filepath.Join(p.dir, expand(step.WorkingDirectory))}
		runner.setenv(p.env...)
		runner.setenv("GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH="+clone, "GITHUB_WORKSPACE="+p.dir, "RUNNER_TEMP="+temp)
		for name, value := range step.Env {
			runner.setenv(name + "=" + expand(value))
		}
		if last = runner.run(expand(step.Run)); last.exit != 0 {
			break
		}
	}
	return last
}

var annotation = regexp.MustCompile(`(?m)^::error (.*?)::(.*?)(?:%0A.*)?$`)

func (p *project) parseAnnotations(o outcome) []finding {
	p.t.Helper()
	if o.exit != 3 {
		p.t.Fatalf("the action's exit code is %d, want 3:\n%s", o.exit, o.output())
	}
	unescape := func(text string) string {
		text, err := url.PathUnescape(text)
		if err != nil {
			p.t.Fatal(err)
		}
		return text
	}
	var findings []finding
	for _, match := range annotation.FindAllStringSubmatch(o.stdout, -1) {
		for _, f := range p.parseText(unescape(match[2])) {
			file, rest, _ := strings.Cut(f.place, ":")
			line, _, _ := strings.Cut(rest, ":")
			wantText(p.t, match[1], "file="+file+",line="+line+",")
			findings = append(findings, f)
		}
	}
	return findings
}

func testAction(t *testing.T, p *project, blocks []string) {
	// actionlint checks the inputs of an action only when it is a local one.
	p.write(".github/workflows/conflictlint.yml", blocks[0])
	p.write(".github/workflows/local.yml", strings.Replace(blocks[0], actionRef, "./action", 1))
	p.must("mkdir action && cp ../conflictlint/action.yml action && actionlint")

	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	if err := yaml.Unmarshal([]byte(blocks[0]), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["conflictlint"].Steps
	if len(steps) != 2 || steps[1].Uses != actionRef {
		t.Fatalf("want a checkout and the action, got %+v", steps)
	}
	p.agree(p.parseAnnotations(p.runAction(steps[1].With)), sampleRules...)

	p.step("SARIF file", func(_ *testing.T, p *project) {
		p.runAction(map[string]string{"sarif-file": "out put/findings.sarif"})
		p.agree(p.parseSARIF(p.read("out put/findings.sarif")), sampleRules...)
	})
	p.step("working directory", func(_ *testing.T, p *project) {
		got := p.parseAnnotations(p.runAction(map[string]string{"working-directory": "rotate"}))
		p.compare(got, p.reference("./rotate"))
	})
	p.step("clean package", func(t *testing.T, p *project) {
		if o := p.runAction(map[string]string{"args": "-include-tests\n./store\n"}); o.exit != 0 {
			t.Errorf("exit code %d, want 0:\n%s", o.exit, o.output())
		}
	})
	p.step("arguments stay text", func(t *testing.T, p *project) {
		o := p.runAction(map[string]string{"args": "./$(echo)store"})
		if o.exit != 1 {
			t.Errorf("exit code %d, want 1 for a package that does not exist:\n%s", o.exit, o.output())
		}
	})
}

// actionlint reads only the metadata of an action, so its steps are also checked
// as those of a workflow with the same inputs.
func TestActionlint(t *testing.T) {
	p := newProject(t)
	p.must("cd ../conflictlint && shellcheck .ci/run && actionlint")

	a := p.readAction()
	steps, err := yaml.Marshal(a.Runs.Steps)
	if err != nil {
		t.Fatal(err)
	}
	var workflow strings.Builder
	workflow.WriteString("on:\n  workflow_call:\n    inputs:\n")
	for name := range a.Inputs {
		fmt.Fprintf(&workflow, "      %s: {type: string}\n", name)
	}
	workflow.WriteString("jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n")
	for line := range strings.Lines(string(steps)) {
		workflow.WriteString("      " + line)
	}
	p.write(".github/workflows/action.yml", workflow.String())
	p.must("actionlint")
}

func testSARIF(_ *testing.T, p *project, blocks []string) {
	p.expect(3, blocks[0])
	p.agree(p.parseSARIF(p.read("conflictlint.sarif")), sampleRules...)
}

func (p *project) parseSARIF(text string) []finding {
	p.t.Helper()
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID    string
				Message   struct{ Text string }
				Locations []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine, StartColumn int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(text), &log); err != nil || len(log.Runs) != 1 {
		p.t.Fatalf("want one run (%v) in:\n%s", err, text)
	}
	var findings []finding
	for _, result := range log.Runs[0].Results {
		at := result.Locations[0].PhysicalLocation
		place := fmt.Sprintf("%s:%d:%d", at.ArtifactLocation.URI, at.Region.StartLine, at.Region.StartColumn)
		message, _, _ := strings.Cut(result.Message.Text, "\n")
		findings = append(findings, p.finding(place, result.RuleID, message))
	}
	return findings
}
