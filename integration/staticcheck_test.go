package integration

import "testing"

func testStaticcheck(_ *testing.T, p *project, blocks []string) {
	const lint = "bin/lint ./..."
	p.agree(p.parseText(p.expect(1, blocks[0]).stdout), sampleRules...)

	testDriver(p, lint)
	p.step("lint:ignore", func(_ *testing.T, p *project) {
		p.edit("rotate/rotate.go", staleWrite, "//lint:ignore conflictlint one writer\n"+staleWrite)
		p.agree(p.parseText(p.expect(1, lint).stdout), sampleRulesBut("stale-retry")...)
	})
}
