package source

import (
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/finding"
)

func codeOf(text string) string {
	files := New(map[string][]byte{"a.go": []byte("x := " + text + " + 1")})
	return files.Code(files.Span(finding.Edit{File: "a.go", Start: 5, End: 5 + len(text)}))
}

func TestCodeSurvivesReformatting(t *testing.T) {
	for want, forms := range map[string][]string{
		`c.Pods("a  b").Update(ctx, &pod, v1.Options{...})`: {
			`c.Pods("a  b").Update(ctx, &pod, v1.Options{})`,
			"c.\n\tPods( \"a  b\" ).\n\tUpdate(\n\t\tctx, // why\n\t\t&pod,\n\t\tv1.Options{\n\t\t\tA: B{},\n\t\t},\n\t)",
		},
		"retry(func()error{...})": {"retry(func() error { return nil })", "retry(func() error {\n\tf()\n\treturn nil\n})"},
		"return err":              {"return err", "return /* why */ err"},
		"f(`a\nb`)":               {"f(`a\nb`)"},
	} {
		for _, form := range forms {
			for _, text := range []string{form, strings.ReplaceAll(form, "\n", "\r\n")} {
				if got := codeOf(text); got != want {
					t.Errorf("%q gives %q, want %q", text, got, want)
				}
			}
		}
	}
}

func TestPlacesOutsideTheFileAreEmpty(t *testing.T) {
	files := New(map[string][]byte{"a.go": []byte("one\r\ntwo")})
	if got := files.Line("a.go", 1) + "|" + files.Line("a.go", 2) + "|" + files.Line("a.go", 3); got != "one|two|" {
		t.Errorf("the lines are %q", got)
	}
	for _, span := range []finding.Span{{}, {File: "gone.go", Line: 1, Col: 1}, {File: "a.go", Line: 9, Col: 9, EndLine: 1, EndCol: 1}} {
		if got := files.Code(span); got != "" {
			t.Errorf("%v holds %q", span, got)
		}
	}
}
