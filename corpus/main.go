// Corpus lints checkouts of public projects, and shows where the default findings
// differ from the model-labelled verdicts in labels/.
//
// It runs the built command, as a user would, and fetches nothing. It exits 1 when
// a checkout could not be scored. A difference is for a reader to judge, because
// the label may be what is wrong.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

type options struct {
	binary, labels, checkouts string
	only                      []string // names of projects; empty means all
}

func main() {
	var o options
	flag.StringVar(&o.binary, "conflictlint", "conflictlint", "the conflictlint `binary`")
	flag.StringVar(&o.labels, "labels", "labels", "the `folder` of corpus.tsv and each project's verdicts")
	flag.Parse()
	if flag.Arg(0) == "" {
		fmt.Fprintln(os.Stderr, "usage: corpus [flags] CHECKOUTS [PROJECT...]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	o.checkouts, o.only = flag.Arg(0), flag.Args()[1:]
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, o options) error {
	projects, err := chooseProjects(o)
	if err != nil {
		return err
	}
	// Each run starts in its checkout, where a relative path would mean another file.
	if o.binary, err = exec.LookPath(o.binary); err != nil {
		return err
	}
	if o.binary, err = filepath.Abs(o.binary); err != nil {
		return err
	}
	if o.checkouts, err = filepath.Abs(o.checkouts); err != nil {
		return err
	}
	var scores []score
	var failures []error
	for _, p := range projects {
		root, err := filepath.EvalSymlinks(filepath.Join(o.checkouts, p.name))
		if errors.Is(err, os.ErrNotExist) {
			fmt.Fprintf(out, "SKIPPED %s: no checkout of %s at %s\n", p.name, p.repository, p.commit)
			continue
		}
		var s score
		if err == nil {
			s, err = measure(ctx, out, o, checkout{p, root})
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
		default:
			scores = append(scores, s)
		}
	}
	if len(scores) > 0 {
		failures = append(failures, printTable(out, scores))
	} else if len(failures) == 0 {
		return fmt.Errorf("%s holds a checkout of none of the projects", o.checkouts)
	}
	return errors.Join(failures...)
}

func chooseProjects(o options) ([]project, error) {
	list := filepath.Join(o.labels, "corpus.tsv")
	projects, err := readProjects(list)
	if err != nil || len(o.only) == 0 {
		return projects, err
	}
	for _, name := range o.only {
		if !slices.ContainsFunc(projects, func(p project) bool { return p.name == name }) {
			return nil, fmt.Errorf("%s lists no project %q", list, name)
		}
	}
	return slices.DeleteFunc(projects, func(p project) bool { return !slices.Contains(o.only, p.name) }), nil
}

// measure goes on when packages fail to load, unless that would pass for a miss
// or hide a false alarm at a labelled site.
func measure(ctx context.Context, out io.Writer, o options, c checkout) (score, error) {
	labels, err := readLabels(filepath.Join(o.labels, c.name+".tsv"))
	if err != nil {
		return score{}, err
	}
	if err := c.verifyCommit(ctx); err != nil {
		return score{}, err
	}
	labelled, err := c.labelledPackages(labels)
	if err != nil {
		return score{}, err
	}
	result, err := c.lint(ctx, o.binary)
	if err != nil {
		return score{}, err
	}
	for _, pkg := range slices.Sorted(maps.Keys(result.failures)) {
		cause, _, _ := strings.Cut(result.failures[pkg], "\n")
		lost := []string{pkg}
		if _, importers, ok := strings.Cut(result.failures[pkg], "not analysed for want of "+pkg+": "); ok {
			importers, _, _ = strings.Cut(importers, "\n")
			lost = append(lost, strings.Split(importers, ", ")...)
		}
		// A long list of importers ends in "and N more", among which may be any package.
		if i := slices.IndexFunc(lost, func(name string) bool { return labelled[name] || strings.HasSuffix(name, " more") }); i >= 0 {
			return score{}, fmt.Errorf("labels may depend on %s, which could not be analysed: %s", lost[i], cause)
		}
		if result.writes == 0 {
			return score{}, fmt.Errorf("no write was analysed: %s", cause)
		}
		fmt.Fprintf(out, "NOT ANALYSED %s: %s (no labels there): %s\n", c.name, strings.Join(lost, ", "), cause)
	}
	return judge(out, c.name, labels, result), nil
}
