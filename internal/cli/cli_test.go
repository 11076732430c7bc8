package cli

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// These tests stand in for the driver to reach what no source file can bring
// about. cmd/conflictlint tests the rest on the real one.

type analyser = func(context.Context, driver.Config) (*driver.Result, error)

func testCommand(t *testing.T, analyse analyser) (c *command, stdout, stderr *strings.Builder) {
	t.Helper()
	stdout, stderr = new(strings.Builder), new(strings.Builder)
	c = newCommand(stream{Writer: stdout}, stream{Writer: stderr})
	c.dir, c.analyse = loadtest.Project(t, "-- .git --\n-- a.go --\npackage a\n"), analyse
	return c, stdout, stderr
}

// withProblem gives one finding, and a problem in another function.
func withProblem(problem finding.Problem) analyser {
	return func(_ context.Context, cfg driver.Config) (*driver.Result, error) {
		problem.Span = finding.Span{File: filepath.Join(cfg.Dir, "a.go"), Line: 1, Col: 1}
		return &driver.Result{Packages: []driver.Package{{
			Path: "a", Dir: cfg.Dir, Files: []string{problem.Span.File},
			Findings: []finding.Finding{{Rule: finding.StaleRetry, Package: "a", Span: problem.Span, Message: "stale"}},
			Problems: []finding.Problem{problem},
		}}}, nil
	}
}

func contains(t *testing.T, got *strings.Builder, want string) {
	t.Helper()
	if !strings.Contains(got.String(), want) {
		t.Errorf("got %q, want it to hold %q", got, want)
	}
}

func exits(t *testing.T, got, want int) {
	t.Helper()
	if got != want {
		t.Errorf("the exit code is %d, want %d", got, want)
	}
}

func TestPanicNamesTheFunctionAndSparesTheRest(t *testing.T) {
	c, stdout, stderr := testCommand(t, withProblem(finding.Problem{Function: "Sync", Message: "nil map", Crash: true}))
	exits(t, c.run(t.Context(), []string{"-baseline", "b.json", "-write-baseline"}), exitError)
	contains(t, stdout, "a.go:1:1: stale (stale-retry)")
	contains(t, stderr, "a.go:1:1: internal error in Sync, which was not analysed: nil map")
	if _, err := os.Stat(filepath.Join(c.dir, "b.json")); err == nil {
		t.Error("the baseline was written")
	}
}

func TestPanicInACallerMakesNoCommentUnused(t *testing.T) {
	for _, crash := range []bool{false, true} {
		c, stdout, _ := testCommand(t, func(ctx context.Context, cfg driver.Config) (*driver.Result, error) {
			loadtest.Write(t, cfg.Dir, "-- b.go --\npackage b\nvar _ = 0 //conflictlint:ignore stale-retry why\n")
			result, err := withProblem(finding.Problem{Crash: crash})(ctx, cfg)
			result.Modules = []driver.Module{{Path: "a", Whole: true}}
			result.Packages = append(result.Packages, driver.Package{Path: "a/b", Dir: cfg.Dir, Files: []string{filepath.Join(cfg.Dir, "b.go")}})
			return result, err
		})
		c.run(t.Context(), nil)
		if strings.Contains(stdout.String(), "(unused-ignore)") == crash {
			t.Errorf("with crash = %t: got %q", crash, stdout)
		}
	}
}

func TestLimitNamesThePlace(t *testing.T) {
	c, _, stderr := testCommand(t, withProblem(finding.Problem{Function: "Sync", Message: "too many blocks"}))
	exits(t, c.run(t.Context(), nil), exitFindings)
	contains(t, stderr, "a.go:1:1: Sync was not analysed in full: too many blocks")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputFails(t *testing.T) {
	c, _, stderr := testCommand(t, withProblem(finding.Problem{}))
	c.stdout.Writer = fullDisk{}
	exits(t, c.run(t.Context(), []string{"-json"}), exitError)
	contains(t, stderr, "cannot print the result: no space left")
}

func TestMessagesCannotStartAWorkflowCommand(t *testing.T) {
	c, _, stderr := testCommand(t, func(context.Context, driver.Config) (*driver.Result, error) {
		return nil, errors.New("a\n\tb\n ::error::c\x1b[2J")
	})
	exits(t, c.run(t.Context(), nil), exitError)
	contains(t, stderr, "conflictlint: a\n\tb\nconflictlint:  ::error::c\\x1b[2J\n")
}

// The next tests run on the fake clock of synctest.

func TestInterruptDoesNotWaitForDeafWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		release := make(chan struct{})
		c, stdout, stderr := testCommand(t, func(ctx context.Context, cfg driver.Config) (*driver.Result, error) {
			interrupt()
			<-release
			return withProblem(finding.Problem{})(ctx, cfg)
		})
		exits(t, c.runUntilInterrupted(ctx, []string{"-baseline", "b.json", "-write-baseline"}), exitInterrupted)
		close(release)
		synctest.Wait()
		if _, err := os.Stat(filepath.Join(c.dir, "b.json")); err == nil || stdout.Len() > 0 {
			t.Errorf("the run went on, and printed %q", stdout)
		}
		contains(t, stderr, "conflictlint: interrupted\n")
	})
}

func TestInterruptWaitsWhileFilesChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		var c *command
		written := false
		c, _, _ = testCommand(t, func(context.Context, driver.Config) (*driver.Result, error) {
			return &driver.Result{}, c.changeFiles(ctx, func() error {
				interrupt()
				time.Sleep(time.Minute)
				written = true
				return ctx.Err()
			})
		})
		exits(t, c.runUntilInterrupted(ctx, nil), exitInterrupted)
		if !written {
			t.Error("the command ended in the middle of a write")
		}
	})
}

func TestProgressNeedsATerminalAndALongRun(t *testing.T) {
	const drawn = "\r\x1b[Kconflictlint: loading 3/7 packages, 0s" + "\r\x1b[K"
	for _, run := range []struct {
		terminal bool
		lasts    time.Duration
		want     string
	}{{true, progressTick * 3 / 2, drawn}, {true, progressTick / 2, ""}, {false, time.Minute, ""}} {
		synctest.Test(t, func(t *testing.T) {
			c, _, stderr := testCommand(t, func(_ context.Context, cfg driver.Config) (*driver.Result, error) {
				cfg.Progress(driver.Progress{Stage: "loading", Done: 3, Total: 7})
				time.Sleep(run.lasts)
				return &driver.Result{}, nil
			})
			c.console.escapes = run.terminal
			exits(t, c.run(t.Context(), nil), exitClean)
			if want := run.want + "conflictlint: 0 writes checked in 0 packages, 0 findings\n"; stderr.String() != want {
				t.Errorf("%+v: got %q", run, stderr)
			}
		})
	}
}

func TestManualNamesEveryFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/command.md")
	loadtest.Must(t, err)
	new(flags).define().VisitAll(func(f *flag.Flag) {
		if !strings.Contains(string(manual), "| `-"+f.Name) {
			t.Errorf("docs/command.md lacks -%s", f.Name)
		}
	})
}
