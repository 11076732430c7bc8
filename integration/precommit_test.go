package integration

import "testing"

func testPreCommit(t *testing.T, p *project, blocks []string) {
	// pre-commit builds in a GOPATH of its own, and would download and compile the
	// dependencies again.
	p.setenv("GOMODCACHE=" + p.must("go env GOMODCACHE"))
	p.must("pre-commit validate-manifest ../conflictlint/.pre-commit-hooks.yaml")
	p.agree(p.refused(blocks[0]), sampleRules...)

	p.edit(".pre-commit-config.yaml", "id: conflictlint", "id: conflictlint-fix")
	p.must("git add -A")
	wantText(t, p.expect(1, "pre-commit run --all-files").stdout, "files were modified by this hook")
	p.wantFixed()
	p.edit(".pre-commit-config.yaml", "id: conflictlint-fix", "id: conflictlint")
	wantText(t, p.expect(0, "git commit -am 'Fix the faults'").stderr, "Passed")

	p.step("a fault is refused", func(_ *testing.T, p *project) {
		defer p.must("git reset -q --hard")
		p.must("git checkout -q HEAD~ main.go")
		p.agree(p.refused("git commit -m fault"), "update-no-retry")
	})
	p.step("a fault in a nested module is refused", func(t *testing.T, p *project) {
		p.must("cp -R ../conflictlint/examples/operator nested && git add -A")
		o := p.expect(1, "git commit -m fault")
		wantText(t, o.stderr, "nested/rotate/rotate.go:")
		p.agree(p.parseText(o.stderr), sampleRules...)
	})
	if commits := p.must("git rev-list --count HEAD"); commits != "2" {
		t.Errorf("%s commits, want the sample and its fix", commits)
	}
}
