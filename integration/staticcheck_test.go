package integration

import "testing"

func testStaticcheck(_ *testing.T, p *project, blocks []string) {
	const lint = "bin/lint ./..."
	p.agree(p.refused(blocks[0]), sampleRules...)

	testDriver(p, lint)
	p.step("lint:ignore", func(_ *testing.T, p *project) {
		p.edit("rotate/rotate.go", staleWrite, "//lint:ignore conflictlint one writer\n"+staleWrite)
		p.agree(p.refused(lint), sampleRulesBut("stale-retry")...)
	})
}
