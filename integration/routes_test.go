package integration

import (
	"os"
	"strings"
	"testing"
)

// routes has a test for each section of the page that has a block.
var routes = map[string]func(t *testing.T, p *project, blocks []string){
	"Install from a clone":          testInstallFromClone,
	"Install from a git URL":        testInstallFromGit,
	"Install from an archive":       testInstallFromArchive,
	"go vet":                        testVet,
	"golangci-lint":                 testGolangciCustom,
	"golangci-lint from Go modules": testGolangciFromModules,
	"staticcheck's driver":          testStaticcheck,
	"pre-commit":                    testPreCommit,
	"GitHub Actions":                testAction,
	"Any other CI":                  testSARIF,
}

func TestRoutes(t *testing.T) {
	sections := readSections(t, "../docs/integrations.md")
	if len(sections) != len(routes) {
		t.Errorf("the page has %d sections with blocks, and there are %d tests", len(sections), len(routes))
	}
	for _, s := range sections {
		t.Run(s.heading, func(t *testing.T) {
			test := routes[s.heading]
			if test == nil {
				t.Fatal("no test runs the blocks of this section")
			}
			test(t, newProject(t), s.blocks)
		})
	}
}

type section struct {
	heading string
	blocks  []string
}

// readSections returns the sections of a Markdown file that have fenced blocks.
func readSections(t *testing.T, file string) []section {
	page, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var sections []section
	for text := range strings.SplitSeq(string(page), "\n## ") {
		var s section
		s.heading, _, _ = strings.Cut(text, "\n")
		for i, part := range strings.Split(text, "```") {
			if i%2 == 1 {
				_, block, _ := strings.Cut(part, "\n")
				s.blocks = append(s.blocks, block)
			}
		}
		if len(s.blocks) > 0 {
			sections = append(sections, s)
		}
	}
	return sections
}
