package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type finding struct {
	file string // from the root of the checkout, with slashes
	line int
	rule string
}

// An outcome is what conflictlint says about one checkout.
type outcome struct {
	findings []finding
	// failures holds the error of each package that was not analysed.
	failures        map[string]string
	writes, unknown int
}

// A checkout is a project on disk. Its root is absolute and free of symbolic links.
type checkout struct {
	project
	root string
}

func (c checkout) verifyCommit(ctx context.Context) error {
	head, err := output(ctx, c.root, nil, "git", "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	if got := string(bytes.TrimSpace(head)); got != c.commit {
		return fmt.Errorf("the checkout is at %s, but the labels are for %s at %s", got, c.repository, c.commit)
	}
	return nil
}

func (c checkout) lint(ctx context.Context, binary string) (outcome, error) {
	var tree map[string]map[string]json.RawMessage
	if err := c.ask(ctx, &tree, binary, "-json"); err != nil {
		return outcome{}, err
	}
	o := outcome{failures: map[string]string{}}
	for pkg, analyzers := range tree {
		for _, result := range analyzers {
			if err := o.add(c.root, pkg, result); err != nil {
				return o, fmt.Errorf("reading the findings of %s: %w", pkg, err)
			}
		}
	}
	slices.SortFunc(o.findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.rule, b.rule))
	})
	o.findings = slices.Compact(o.findings)

	var listing struct{ Writes []struct{ Fates []string } }
	if err := c.ask(ctx, &listing, binary, "-json", "-writes"); err != nil {
		return o, err
	}
	o.writes = len(listing.Writes)
	for _, write := range listing.Writes {
		if slices.Contains(write.Fates, "unknown") {
			o.unknown++
		}
	}
	return o, nil
}

// add reads one result in the form of go vet: an error, or a list of findings.
func (o *outcome) add(root, pkg string, result json.RawMessage) error {
	var failure struct{ Error string }
	if json.Unmarshal(result, &failure) == nil && failure.Error != "" {
		o.failures[pkg] = failure.Error
		return nil
	}
	var diagnostics []struct{ Category, Posn string }
	if err := json.Unmarshal(result, &diagnostics); err != nil {
		return err
	}
	for _, d := range diagnostics {
		withoutColumn, _ := cutLast(d.Posn, ":")
		place, err := parseSpan(withoutColumn)
		if err != nil {
			return err
		}
		file, err := filepath.Rel(root, place.file)
		if err != nil {
			return err
		}
		o.findings = append(o.findings, finding{filepath.ToSlash(file), place.first, d.Category})
	}
	return nil
}

// The exit codes after which conflictlint has still printed a result.
const (
	exitIncomplete = 1
	exitFindings   = 3
)

func (c checkout) ask(ctx context.Context, answer any, binary string, flags ...string) error {
	text, err := output(ctx, filepath.Join(c.root, c.module), []int{exitIncomplete, exitFindings}, binary, append(flags, "./...")...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, answer); err != nil {
		return fmt.Errorf("reading the output of conflictlint %s: %w", strings.Join(flags, " "), err)
	}
	return nil
}

// output accepts a tolerated exit code only from a program that printed something.
func output(ctx context.Context, dir string, tolerated []int, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	text, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, exited && len(text) > 0 && slices.Contains(tolerated, exit.ExitCode()):
		return text, nil
	case exited:
		return nil, fmt.Errorf("%s: %w: %s", filepath.Base(program), err, bytes.TrimSpace(exit.Stderr))
	}
	return nil, err
}

// labelledPackages returns the import paths of the packages that hold a label's site.
func (c checkout) labelledPackages(labels []label) (map[string]bool, error) {
	packages := map[string]bool{}
	for _, l := range labels {
		dir := filepath.Join(c.root, filepath.Dir(l.spans[0].file))
		importPath, err := c.importPath(dir)
		if err != nil {
			return nil, err
		}
		packages[importPath] = true
	}
	return packages, nil
}

func (c checkout) importPath(dir string) (string, error) {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if errors.Is(err, os.ErrNotExist) && len(dir) > len(c.root) {
		parent, err := c.importPath(filepath.Dir(dir))
		return parent + "/" + filepath.Base(dir), err
	}
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
			return strings.Trim(words[1], `"`), nil
		}
	}
	return "", fmt.Errorf("the go.mod in %s names no module", dir)
}
