package catalog

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const textWidth = 80

type section struct{ title, text string }

func (r Rule) sections() []section {
	var sections []section
	for _, s := range []section{{"Reported", r.Default}, {"With -strict", r.Strict}, {"Fix", r.Fix}} {
		if s.text != "" {
			sections = append(sections, s)
		}
	}
	return sections
}

func (r Rule) examples() []section { return []section{{"Bad", r.Bad}, {"Good", r.Good}} }

// Tiers says in which tiers the rule reports.
func (r Rule) Tiers() string {
	switch {
	case r.Default == "":
		return "strict"
	case r.Strict == "":
		return "default"
	}
	return "default and strict"
}

// Explain renders the rule for a terminal.
func (r Rule) Explain() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s (%s)\n\n%s\n\n%s\n", r.ID, r.Tiers(), wrap(r.Summary, ""), wrap(r.Why, ""))
	for _, s := range r.sections() {
		fmt.Fprintf(&b, "\n%s:\n%s\n", s.title, wrap(s.text, "    "))
	}
	for _, s := range r.examples() {
		fmt.Fprintf(&b, "\n%s:\n", s.title)
		for line := range strings.SplitSeq(s.text, "\n") {
			fmt.Fprintln(&b, strings.TrimRight("    "+strings.ReplaceAll(line, "\t", "    "), " "))
		}
	}
	return b.String()
}

// Markdown renders the rule without a heading.
func (r Rule) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n%s\n\n", r.Summary, r.Why)
	for _, s := range r.sections() {
		fmt.Fprintf(&b, "- **%s:** %s\n", s.title, s.text)
	}
	for _, s := range r.examples() {
		fmt.Fprintf(&b, "\n%s:\n\n```go\n%s\n```\n", s.title, s.text)
	}
	return b.String()
}

func wrap(text, indent string) string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		switch {
		case line == "":
			line = indent + word
		case utf8.RuneCountInString(line)+1+utf8.RuneCountInString(word) > textWidth:
			lines = append(lines, line)
			line = indent + word
		default:
			line += " " + word
		}
	}
	return strings.Join(append(lines, line), "\n")
}
