package integration

import (
	"path/filepath"
	"strings"
	"testing"
)

const golangci = "./custom-gcl run"

func testGolangciCustom(t *testing.T, p *project, blocks []string) {
	for i, name := range []string{".custom-gcl.yml", ".golangci.yml"} {
		if file := p.read("../conflictlint/examples/golangci-lint/" + name); blocks[i+1] != file {
			t.Errorf("the page shows\n%s\nbut %s is\n%s", blocks[i+1], name, file)
		}
	}
	p.setenv("GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+p.installGolangci()+".insteadOf",
		"GIT_CONFIG_VALUE_0=https://github.com/golangci/golangci-lint.git")
	p.agree(p.refused(blocks[0]), sampleRules...)
}

// installGolangci installs golangci-lint without the plugin, and returns a
// repository for it to clone in place of its own. That one has the example's main
// where the real one has its own, and the same tag.
func (p *project) installGolangci() string {
	upstream := *p
	upstream.dir = sibling(p.t, "golangci-lint")
	upstream.must(`
		example=../conflictlint/examples/golangci-lint
		mkdir -p cmd/golangci-lint
		cp $example/go.mod $example/go.sum .
		go mod edit -droprequire github.com/conflictlint/conflictlint -dropreplace github.com/conflictlint/conflictlint
		grep -v conflictlint/plugin $example/main.go >cmd/golangci-lint/main.go
		echo 'package main' >cmd/golangci-lint/plugins.go
		git init -q -b main && git add -A && git commit -qm stand-in
		git tag "$(go list -m -f '{{.Version}}' github.com/golangci/golangci-lint/v2)"
		go build -o ` + filepath.Join(p.bin, "golangci-lint") + ` ./cmd/golangci-lint`)
	return upstream.dir
}

func testGolangciFromModules(t *testing.T, p *project, blocks []string) {
	p.agree(p.refused(blocks[0]), sampleRules...)
	o := p.expect(1, golangci)
	if issues := strings.Count(o.stdout, " (conflictlint)\n"); issues != len(sampleRules) {
		t.Errorf("%d issues, want one for each finding:\n%s", issues, o.stdout)
	}
	p.must("git add .golangci.yml")

	testDriver(p, golangci)
	p.step("nolint", func(_ *testing.T, p *project) {
		p.edit("rotate/rotate.go", "func (r Rotator) replaceToken", "//nolint:conflictlint // one writer\nfunc (r Rotator) replaceToken")
		p.agree(p.refused(golangci), sampleRulesBut("stale-retry")...)
	})
	p.step("settings", func(_ *testing.T, p *project) {
		p.edit(".golangci.yml", "strict: false", "{rules: {stale-retry: off}, exclude: [main.go]}")
		p.wantRules(p.refused(golangci), "swallowed-conflict")
	})
	p.step("invalid settings", func(t *testing.T, p *project) {
		p.edit(".golangci.yml", "strict: false", "strcit: true")
		wantText(t, p.expect(3, golangci).stderr, "strcit", "did you mean", "strict")
	})
	p.step("fix", func(_ *testing.T, p *project) {
		p.must(golangci + " --fix")
		p.wantFixed()
	})
}
