// Package catalog holds the one description of each rule. -explain, the
// analyzers' help, SARIF and docs/rules.md are all rendered from the files in
// rules/, so that they cannot drift apart.
package catalog

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/txtar"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/suggest"
)

// The ids of findings about ignore comments. They belong to no pass, and
// neither a comment nor a baseline hides them.
const (
	BadIgnore    = "bad-ignore"
	UnusedIgnore = "unused-ignore"
)

// Rule describes one rule. Its prose is Markdown.
type Rule struct {
	ID      string
	Pass    string
	Summary string // one sentence
	Why     string // what goes wrong at run time
	Default string // what the default tier reports; empty for a strict rule
	Strict  string // what -strict adds, if anything
	Fix     string
	Bad     string // Go declarations with the fault
	Good    string // the same without it
}

// Pass is a group of rules with an Analyzer of its own.
type Pass struct {
	Name  string
	Theme string
	rules []string
}

// Passes returns the passes in the order of the manual.
func Passes() []Pass {
	return []Pass{
		{finding.RetryAll, "the retry is wrong", []string{
			finding.RetryAnyError, finding.RetryResultIgnored, finding.RetryHidesCause,
			finding.EffectInRetry, finding.HandwrittenRetry,
		}},
		{finding.IgnoreConflict, "the 409 is lost", []string{
			finding.SwallowedConflict, finding.DroppedWriteError, finding.MaskedConflict,
			finding.WrongPredicate, finding.TerminalConflict,
		}},
		{finding.UnsafeWrite, "the write has no fallback", []string{
			finding.CreateNoFallback, finding.UpdateNoRetry, finding.ReplayedUpdate,
			finding.MissingVersion, finding.UnlockedPatch,
		}},
		{finding.StaleObject, "the object is wrong", []string{
			finding.StaleRetry, finding.StaleAfterWrite, finding.LostMutation,
			finding.FailedWriteResult, finding.StaleOverwrite, finding.StalePrecondition,
		}},
	}
}

// IDs returns the ids of the rules of all passes.
func IDs() []string {
	var ids []string
	for _, pass := range Passes() {
		ids = append(ids, pass.rules...)
	}
	return ids
}

// Resolve returns the id that name stands for, whatever its letter case. The
// error for an unknown rule gives the nearest id.
func Resolve(name string) (string, error) {
	ids := IDs()
	if id := suggest.Normalize(name); slices.Contains(ids, id) {
		return id, nil
	}
	return "", fmt.Errorf("unknown rule %.80q; did you mean %q?", name, suggest.Nearest(name, ids))
}

// All returns the rules of all passes, then the checks of ignore comments.
func All() []Rule { return slices.Clone(load()) }

// OfPass returns the rules of one pass.
func OfPass(pass string) []Rule {
	return slices.DeleteFunc(All(), func(rule Rule) bool { return rule.Pass != pass })
}

// Lookup returns the entry of All with that name, whatever its letter case.
func Lookup(name string) (Rule, error) {
	id := suggest.Normalize(name)
	for _, rule := range load() {
		if rule.ID == id {
			return rule, nil
		}
	}
	_, err := Resolve(name)
	return Rule{}, err
}

//go:embed rules/*.txtar
var files embed.FS

var load = sync.OnceValue(func() []Rule {
	var rules []Rule
	for _, pass := range Passes() {
		for _, id := range pass.rules {
			rules = append(rules, read(id, pass.Name))
		}
	}
	return append(rules, read(BadIgnore, ""), read(UnusedIgnore, ""))
})

// read leaves a missing part empty. A test checks that every rule is complete.
func read(id, pass string) Rule {
	data, _ := files.ReadFile("rules/" + id + ".txtar")
	archive := txtar.Parse([]byte(strings.ReplaceAll(string(data), "\r\n", "\n")))
	parts := map[string]string{}
	for _, file := range archive.Files {
		parts[file.Name] = strings.TrimSpace(string(file.Data))
	}
	prose := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return Rule{
		ID:      id,
		Pass:    pass,
		Summary: prose(string(archive.Comment)),
		Why:     prose(parts["why"]),
		Default: prose(parts["default"]),
		Strict:  prose(parts["strict"]),
		Fix:     prose(parts["fix"]),
		Bad:     parts["bad.go"],
		Good:    parts["good.go"],
	}
}
