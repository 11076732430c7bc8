package report

import (
	"cmp"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
)

const (
	// noPackage is the go command's name for what belongs to no package.
	noPackage = "command-line-arguments"
	// errorsBesideFindings holds the errors of a package that has findings too,
	// since go vet's form gives an analyzer one or the other.
	errorsBesideFindings = toolName + "-error"
)

// vetResult is what one analyzer says about one package.
type vetResult struct {
	diagnostics []vetDiagnostic
	errors      []string
}

func (r *vetResult) MarshalJSON() ([]byte, error) {
	if r.errors != nil {
		return marshal(map[string]string{"error": strings.Join(r.errors, "\n")})
	}
	return marshal(r.diagnostics)
}

type vetDiagnostic struct {
	Category string `json:"category"`
	vetNote
	SuggestedFixes []vetFix  `json:"suggested_fixes,omitempty"`
	Related        []vetNote `json:"related,omitempty"`

	// go vet's form has no counterpart of these.
	Tier   string `json:"tier"`
	Advice string `json:"advice,omitempty"`
}

type vetNote struct {
	Posn    string `json:"posn"`
	End     string `json:"end"`
	Message string `json:"message"`
}

type vetFix struct {
	Message string    `json:"message"`
	Edits   []vetEdit `json:"edits"`
}

type vetEdit struct {
	Filename string `json:"filename"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	New      string `json:"new"`
}

// vetTree maps packages to analyzers to results.
func vetTree(report Report) map[string]map[string]*vetResult {
	tree := map[string]map[string]*vetResult{}
	result := func(pkg, analyzer string) *vetResult {
		if tree[pkg] == nil {
			tree[pkg] = map[string]*vetResult{}
		}
		if tree[pkg][analyzer] == nil {
			tree[pkg][analyzer] = &vetResult{}
		}
		return tree[pkg][analyzer]
	}
	for _, found := range report.Findings {
		r := result(found.Package, toolName)
		r.diagnostics = append(r.diagnostics, newVetDiagnostic(found))
	}
	for _, err := range report.Errors {
		pkg := cmp.Or(err.Package, noPackage)
		r := result(pkg, toolName)
		if r.diagnostics != nil {
			r = result(pkg, errorsBesideFindings)
		}
		r.errors = append(r.errors, err.Error())
	}
	return tree
}

func newVetDiagnostic(found finding.Finding) vetDiagnostic {
	diagnostic := vetDiagnostic{
		Category: found.Rule,
		vetNote:  newVetNote(found.Span, found.Message+" ("+found.Rule+")"),
		Tier:     found.Tier.String(),
		Advice:   found.Advice,
	}
	for _, note := range found.Related {
		diagnostic.Related = append(diagnostic.Related, newVetNote(note.Span, note.Message))
	}
	if found.Fix != nil {
		fix := vetFix{Message: found.Fix.Message}
		for _, edit := range found.Fix.Edits {
			fix.Edits = append(fix.Edits, vetEdit{edit.File, edit.Start, edit.End, edit.Text})
		}
		diagnostic.SuggestedFixes = []vetFix{fix}
	}
	return diagnostic
}

func newVetNote(span finding.Span, message string) vetNote {
	span = ended(span)
	end := finding.Span{File: span.File, Line: span.EndLine, Col: span.EndCol}
	return vetNote{Posn: span.String(), End: end.String(), Message: message}
}
