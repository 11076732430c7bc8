// Bench measures conflictlint beside other linters on a checkout.
//
// Times differ from machine to machine, so the result is the ratio to
// staticcheck in the same run. Every tool gets its own empty build cache, and
// all work on a copy of the checkout, in which one function is edited.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

type options struct {
	checkout, work, edit       string
	conflictlint, golangciLint string
	runs                       int
	references, reuseCold      bool
}

func main() {
	var o options
	flag.StringVar(&o.conflictlint, "conflictlint", "", "the conflictlint `binary`")
	flag.StringVar(&o.golangciLint, "golangci-lint", "", "a golangci-lint `binary`, for its reference rows")
	flag.StringVar(&o.edit, "edit", "", "the `file` to edit, relative to the checkout (default: the largest that is not generated)")
	flag.StringVar(&o.work, "work", "", "keep the copy and the caches in this `folder`")
	flag.IntVar(&o.runs, "runs", 3, "take the median of this many runs, except for the other tools' cold runs")
	flag.BoolVar(&o.references, "references", true, "also measure go vet and golangci-lint")
	flag.BoolVar(&o.reuseCold, "reuse-cold", false, "take the other tools' cold runs from an earlier run in -work")
	flag.Parse()
	if o.checkout = flag.Arg(0); flag.NArg() != 1 || o.checkout == "" || o.conflictlint == "" || o.runs < 1 {
		fmt.Fprintln(os.Stderr, "usage: make bench CHECKOUT=folder [BENCHFLAGS=flags]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) (err error) {
	if o.work == "" {
		if o.reuseCold {
			return errors.New("-reuse-cold needs -work")
		}
		if o.work, err = os.MkdirTemp("", "conflictlint-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(o.work)
	}
	if o.work, err = filepath.Abs(o.work); err != nil {
		return err
	}
	project, err := copyProject(o.checkout, filepath.Join(o.work, "checkout"), o.edit)
	if err != nil {
		return err
	}
	tools, err := chooseTools(ctx, o)
	if err != nil {
		return err
	}
	var results []result
	for _, t := range tools {
		r, err := t.measureAll(ctx, project, o)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		results = append(results, r)
	}
	return report(os.Stdout, project, results)
}

// chooseTools puts the yardstick first.
func chooseTools(ctx context.Context, o options) ([]tool, error) {
	staticcheck := filepath.Join(o.work, "bin", "staticcheck")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", staticcheck, "honnef.co/go/tools/cmd/staticcheck")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building staticcheck: %w\n%s", err, output)
	}
	tools := []tool{{name: "staticcheck", command: []string{staticcheck, "-tests=false"}, findingsCode: 1, failureMark: "(compile)"}}
	if o.references {
		tools = append(tools, tool{name: "go vet", command: []string{"go", "vet"}, findingsCode: 1, failureMark: "vet: "})
		if o.golangciLint != "" {
			command := []string{o.golangciLint, "run", "--no-config", "--tests=false", "--allow-parallel-runners"}
			tools = append(tools, tool{name: "golangci-lint", command: command, findingsCode: 1, failureMark: "(typecheck)"})
		}
	}
	return append(tools, tool{name: subject, command: []string{o.conflictlint}, findingsCode: 3}), nil
}
