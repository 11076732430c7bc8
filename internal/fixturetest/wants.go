package fixturetest

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// A Want is a finding that a comment on its line expects: "// want RULE" or
// "// want strict RULE". Several on one line follow each other in that form.
type Want struct {
	File string
	Line int
	Rule string
	Tier finding.Tier
}

// Wants reads the want comments of all Go files below dir.
func Wants(dir string) ([]Want, error) {
	var wants []Want
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		inFile, err := wantsOf(path)
		wants = append(wants, inFile...)
		return err
	})
	return wants, err
}

func wantsOf(path string) ([]Want, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var wants []Want
	for _, group := range file.Comments {
		for _, comment := range group.List {
			for part := range strings.SplitSeq(comment.Text, "//") {
				words := strings.Fields(part)
				if len(words) == 0 || words[0] != "want" {
					continue
				}
				want := Want{File: path, Line: fset.Position(comment.Pos()).Line, Rule: words[len(words)-1]}
				switch {
				case len(words) == 3 && words[1] == "strict":
					want.Tier = finding.Strict
				case len(words) != 2:
					return nil, fmt.Errorf("%s:%d: write \"// want RULE\" or \"// want strict RULE\"", path, want.Line)
				}
				wants = append(wants, want)
			}
		}
	}
	return wants, nil
}

// Side returns the "bad" or "good" folder that holds a file of the module in
// root, or else the file's own folder. It is relative to root, with slashes.
func Side(root, file string) string {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(relative(root, file))), "/")
	if i := slices.IndexFunc(folders, func(name string) bool { return name == "bad" || name == "good" }); i >= 0 {
		folders = folders[:i+1]
	}
	return strings.Join(folders, "/")
}

func relative(root, file string) string {
	return strings.TrimPrefix(file, root+string(filepath.Separator))
}

// Mismatches says, for each Side, which wants are unmet and which findings are
// unwanted. A strict finding needs no want on a good side, or on a side with a
// met want, because the strict tier also questions code that is right.
func Mismatches(root string, wants []Want, findings []finding.Finding) map[string][]string {
	mismatches, hasMetWant := map[string][]string{}, map[string]bool{}
	unwanted := slices.Clone(findings)
	for _, want := range wants {
		side := Side(root, want.File)
		i := slices.IndexFunc(unwanted, func(f finding.Finding) bool {
			return want == Want{File: f.Span.File, Line: f.Span.Line, Rule: f.Rule, Tier: f.Tier}
		})
		if i < 0 {
			mismatches[side] = append(mismatches[side],
				fmt.Sprintf("%s:%d: missing %s %s", relative(root, want.File), want.Line, want.Tier, want.Rule))
			continue
		}
		unwanted, hasMetWant[side] = slices.Delete(unwanted, i, i+1), true
	}
	for _, f := range unwanted {
		side := Side(root, f.Span.File)
		if f.Tier == finding.Strict && (hasMetWant[side] || filepath.Base(side) == "good") {
			continue
		}
		mismatches[side] = append(mismatches[side],
			fmt.Sprintf("%s:%d: unwanted %s %s: %s", relative(root, f.Span.File), f.Span.Line, f.Tier, f.Rule, f.Message))
	}
	return mismatches
}
