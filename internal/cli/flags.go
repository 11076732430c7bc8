package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/report"
	"github.com/conflictlint/conflictlint/internal/suggest"
)

// flags is the command line.
type flags struct {
	patterns []string
	given    map[string]bool // the flags that were set

	strict, includeTests, includeGenerated bool
	tags, config                           string

	format        report.Format
	json          bool
	baseline      string
	writeBaseline bool

	fix, diff, writes, version bool
	explain                    string
}

func (f *flags) define() *flag.FlagSet {
	set := flag.NewFlagSet("conflictlint", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.BoolVar(&f.strict, "strict", false, "also report what depends on intent or on unseen callers")
	set.BoolVar(&f.includeTests, "include-tests", false, "also report in test files")
	set.BoolVar(&f.includeGenerated, "include-generated", false, "also report in generated files")
	set.StringVar(&f.tags, "tags", "", "a comma-separated `LIST` of build tags")
	set.StringVar(&f.config, "config", "", "read settings from `FILE`, not from .conflictlint.yaml")
	set.StringVar((*string)(&f.format), "format", string(report.Text), "print in this `FORMAT`: text, json, sarif or github")
	set.BoolVar(&f.json, "json", false, "the same as -format json")
	set.StringVar(&f.baseline, "baseline", "", "hide the findings recorded in `FILE`")
	set.BoolVar(&f.writeBaseline, "write-baseline", false, "record the findings in the -baseline file")
	set.BoolVar(&f.fix, "fix", false, "rewrite the faults that have a fix")
	set.BoolVar(&f.diff, "diff", false, "print the fixes as a patch and change no file")
	set.BoolVar(&f.writes, "writes", false, "list every write with the fate of its 409")
	set.StringVar(&f.explain, "explain", "", "describe a `RULE`, with a bad and a good example")
	set.BoolVar(&f.version, "version", false, "print the version")
	return set
}

// parseFlags takes flags before, between and after the packages.
func parseFlags(args []string) (*flags, error) {
	f := &flags{given: map[string]bool{}}
	set := f.define()
	for len(args) > 0 {
		if err := set.Parse(args); err != nil {
			return nil, withSuggestion(set, err)
		}
		rest := set.Args()
		if parsed := len(args) - len(rest); len(rest) == 0 || parsed > 0 && args[parsed-1] == "--" {
			f.patterns = append(f.patterns, rest...)
			break
		}
		f.patterns, args = append(f.patterns, rest[0]), rest[1:]
	}
	var err error
	set.Visit(func(given *flag.Flag) {
		value := given.Value.String()
		f.given[given.Name] = true
		if name, _ := flag.UnquoteUsage(given); strings.HasPrefix(value, "-") || value == "" && given.Name != "tags" {
			err = fmt.Errorf("-%s needs a %s, not %q", given.Name, name, value)
		}
	})
	if err != nil {
		return nil, err
	}
	return f, f.validate()
}

func withSuggestion(set *flag.FlagSet, err error) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return err
	}
	var names []string
	set.VisitAll(func(known *flag.Flag) { names = append(names, known.Name) })
	return fmt.Errorf("unknown flag -%s; did you mean -%s?", name, suggest.Nearest(name, names))
}

func (f *flags) validate() error {
	f.format = report.Format(suggest.Normalize(string(f.format)))
	if f.json && !f.given["format"] {
		f.format = report.JSON
	}
	switch {
	case !slices.Contains([]report.Format{report.Text, report.JSON, report.SARIF, report.GitHub}, f.format):
		return fmt.Errorf("-format must be text, json, sarif or github, not %q", f.format)
	case f.json && f.format != report.JSON:
		return fmt.Errorf("-json cannot be combined with -format %s", f.format)
	case f.writeBaseline && f.baseline == "":
		return errors.New("-write-baseline needs -baseline FILE")
	case f.writeBaseline && (f.fix || f.diff):
		return errors.New("-write-baseline cannot be combined with -fix or -diff; fix first, then record what is left")
	case f.writes && (f.fix || f.diff || f.baseline != ""):
		return errors.New("-writes cannot be combined with -fix, -diff or -baseline")
	case f.writes && f.format != report.Text && f.format != report.JSON:
		return fmt.Errorf("-writes prints text or json, not %s", f.format)
	case f.diff && f.format != report.Text:
		return fmt.Errorf("-diff prints a patch, not %s", f.format)
	case f.explain != "" && len(f.patterns) > 0:
		return errors.New("-explain takes one rule and no packages")
	}
	return nil
}

// buildTags also takes the older form of the go command, with spaces.
func (f *flags) buildTags() []string {
	return strings.Fields(strings.ReplaceAll(f.tags, ",", " "))
}

func help() string {
	var b strings.Builder
	b.WriteString(`conflictlint finds Kubernetes writes whose 409 (Conflict, AlreadyExists) is
mishandled.

Usage: conflictlint [flags] [packages]    (by default ./...)

Flags:
`)
	new(flags).define().VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(&b, "  %-20s %s\n", "-"+f.Name+" "+value, usage)
	})
	for _, pass := range catalog.Passes() {
		fmt.Fprintf(&b, "\nRules for when %s:\n", pass.Theme)
		for _, rule := range catalog.OfPass(pass.Name) {
			fmt.Fprintf(&b, "  %-20s %s\n", rule.ID, rule.Summary)
		}
	}
	b.WriteString("\nExit codes: 0 clean, 3 findings, 1 could not load or analyse, 2 wrong usage.\n")
	return b.String()
}
