// Package finding holds what the analysis hands to drivers, reports and fixes.
// It is plain data, so that results can be cached and compared.
package finding

import (
	"cmp"
	"fmt"
	"slices"
)

// Tier says how sure a finding is.
type Tier uint8

const (
	// Default findings are shown by the code itself.
	Default Tier = iota
	// Strict findings depend on intent, or on callers that cannot be seen.
	Strict
)

func (t Tier) String() string {
	if t == Strict {
		return "strict"
	}
	return "default"
}

// Span is a range of source text. The span of a call covers the whole call
// expression. Lines and byte columns start at 1, and File is absolute.
type Span struct {
	File            string
	Line, Col       int
	EndLine, EndCol int
}

// Valid reports whether s stands for a place.
func (s Span) Valid() bool { return s.Line > 0 }

func (s Span) String() string { return fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Col) }

// Compare orders spans by file, start and end.
func (s Span) Compare(o Span) int {
	return cmp.Or(cmp.Compare(s.File, o.File), cmp.Compare(s.Line, o.Line), cmp.Compare(s.Col, o.Col),
		cmp.Compare(s.EndLine, o.EndLine), cmp.Compare(s.EndCol, o.EndCol))
}

// Finding is one fault.
type Finding struct {
	Rule     string
	Tier     Tier
	Package  string // import path of the package that holds Span
	Function string // declaration that holds Span, such as "Server.Start"
	Span     Span
	Message  string // without the rule id and without positions
	Related  []Note
	Write    Call // the client call that the finding is about
	Evidence Evidence

	InTest      bool
	InGenerated bool

	Fix    *Fix   // set by package fix
	Advice string // what to do, where there is no fix
}

// Note points at evidence.
type Note struct {
	Span    Span
	Message string
}

// Call is a call of a Kubernetes client.
type Call struct {
	Span     Span
	Name     string // as messages show it, such as "Secrets.Update"
	Package  string
	Function string
}

// Fix is one self-contained rewrite.
type Fix struct {
	Message string
	Edits   []Edit
}

// Edit replaces the bytes from Start up to End of a file.
type Edit struct {
	File       string
	Start, End int
	Text       string
}

// Sort puts findings in the order in which they are shown.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Rule, b.Rule), a.Write.Span.Compare(b.Write.Span))
	})
}
