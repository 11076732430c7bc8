package ignore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/suggest"
)

const (
	tool  = "conflictlint"
	usage = "write //conflictlint:ignore RULE reason"
)

var (
	ownForm         = regexp.MustCompile(`(?is)^conflictlint:(\s*)([\pL-]+)(.*)`)
	nolintForm      = regexp.MustCompile(`(?is)^nolint:\s*(.*)`)
	staticcheckForm = regexp.MustCompile(`(?is)^lint:(file-)?ignore\s+(.*)`)
	nameList        = regexp.MustCompile(`^[^\s,]+(?:\s*,\s*[^\s,]+)*`)
	// A line often carries comments for several linters.
	nextComment = regexp.MustCompile(`\s//`)
)

type parsed struct {
	Comment
	wholeFile bool
}

// parseText reads the text of one Go comment, with its markers.
func parseText(text string) []parsed {
	if body, ok := strings.CutPrefix(text, "/*"); ok {
		text, _, _ = strings.Cut(strings.TrimSuffix(body, "*/"), "\n")
	} else if text = strings.TrimPrefix(text, "//"); strings.HasPrefix(text, "\t") {
		return nil // an example in a doc comment
	}
	text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text)

	var found []parsed
	for first := true; ; first = false {
		text = strings.TrimSpace(text)
		if comment, ok := parseOwn(text); ok {
			return append(found, parsed{Comment: comment})
		}
		if comment, ok := parseForeign(text); ok {
			found = append(found, comment)
		} else if first && !isDirective(text) {
			return nil // prose that may quote a comment
		}
		next := nextComment.FindStringIndex(text)
		if next == nil || len(found) > 1 {
			return found
		}
		text = text[next[1]:]
	}
}

func isDirective(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return word == "nolint" || word == "#nosec" || strings.Contains(strings.TrimSuffix(word, ":"), ":")
}

func parseOwn(text string) (Comment, bool) {
	match := ownForm.FindStringSubmatch(text)
	if match == nil {
		return Comment{}, false
	}
	if verb := match[2]; !strings.EqualFold(verb, "ignore") {
		isProse := match[1] != ""
		return Comment{Mistakes: []string{fmt.Sprintf("unknown comment %.80q; %s", tool+":"+verb, usage)}}, !isProse
	}
	names, reason := splitNames(strings.TrimLeft(match[3], " :="))
	if len(names) == 0 {
		return Comment{Mistakes: []string{"the ignore comment names no rule; " + usage}}, true
	}
	var comment Comment
	for _, name := range names {
		if id, err := catalog.Resolve(name); err != nil {
			comment.Mistakes = append(comment.Mistakes, "the ignore comment names an "+err.Error())
		} else if !slices.Contains(comment.Rules, id) {
			comment.Rules = append(comment.Rules, id)
		}
	}
	if !strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		comment.Rules = nil
		comment.Mistakes = append(comment.Mistakes, "the ignore comment gives no reason, so it hides nothing; "+usage)
	}
	return comment, true
}

// parseForeign takes only comments that name conflictlint or one of its rules.
func parseForeign(text string) (parsed, bool) {
	found := parsed{Comment: Comment{Foreign: true}}
	var names []string
	if match := nolintForm.FindStringSubmatch(text); match != nil {
		list, _, _ := strings.Cut(match[1], "//")
		names, _ = splitNames(list)
	} else if match := staticcheckForm.FindStringSubmatch(text); match != nil {
		names, _ = splitNames(match[2])
		found.wholeFile = match[1] != ""
	}
	for _, name := range names {
		if id := suggest.Normalize(name); id == tool {
			found.AllRules = true
		} else if slices.Contains(catalog.IDs(), id) {
			found.Rules = append(found.Rules, id)
		}
	}
	return found, found.AllRules || len(found.Rules) > 0
}

// splitNames cuts "a, b: the rest" into its names and the rest.
func splitNames(text string) (names []string, rest string) {
	list := nameList.FindString(text)
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.Trim(name, " :;()"); name != "" {
			names = append(names, name)
		}
	}
	return names, text[len(list):]
}
