// Package cli is the conflictlint command. The result goes to stdout in one
// piece and everything else to stderr, so that a pipe never gets half a report.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/version"
)

// The exit codes.
const (
	exitClean       = 0
	exitError       = 1
	exitUsage       = 2
	exitFindings    = 3
	exitInterrupted = 130
)

// stopGrace is how long an interrupted run has to end its child processes.
const stopGrace = 200 * time.Millisecond

// command is one invocation.
type command struct {
	*flags
	dir     string
	stdout  stream
	console *console
	analyse func(context.Context, driver.Config) (*driver.Result, error)
	// writing holds a token while the user's files change. An interrupt waits for it.
	writing chan struct{}
}

func newCommand(stdout, stderr stream) *command {
	return &command{stdout: stdout, console: &console{stream: stderr}, analyse: driver.Run, writing: make(chan struct{}, 1)}
}

// Main runs the command and returns its exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	c := newCommand(newStream(os.Stdout), newStream(os.Stderr))
	var err error
	if c.dir, err = os.Getwd(); err != nil {
		c.console.say("cannot find the working directory: " + err.Error())
		return exitError
	}
	return c.runUntilInterrupted(ctx, args)
}

// runUntilInterrupted does not wait for work that is deaf to ctx, such as a
// write to a full pipe.
func (c *command) runUntilInterrupted(ctx context.Context, args []string) int {
	done := make(chan int, 1)
	go func() { done <- c.run(ctx, args) }()
	select {
	case code := <-done:
		if ctx.Err() == nil {
			return code
		}
	case <-ctx.Done():
		c.writing <- struct{}{}
		select {
		case <-done:
		case <-time.After(stopGrace):
		}
	}
	c.console.say("interrupted")
	return exitInterrupted
}

// changeFiles runs change to its end, or not at all after an interrupt.
func (c *command) changeFiles(ctx context.Context, change func() error) error {
	select {
	case c.writing <- struct{}{}:
		defer func() { <-c.writing }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return change()
}

func (c *command) run(ctx context.Context, args []string) int {
	var err error
	c.flags, err = parseFlags(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return c.print([]byte(help()), nil)
	case err != nil:
		return c.wrongUsage(err)
	case c.version:
		return c.print(fmt.Appendf(nil, "conflictlint %s (%s %s/%s)\n", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH), nil)
	case c.explain != "":
		rule, err := catalog.Lookup(c.explain)
		if err != nil {
			return c.wrongUsage(err)
		}
		return c.print([]byte(rule.Explain()), nil)
	}

	code, err := c.check(ctx)
	if err != nil && ctx.Err() == nil {
		return c.fail(err)
	}
	return code
}

func (c *command) wrongUsage(err error) int {
	c.console.say(err.Error(), "run `conflictlint -h` for the flags and the rules")
	return exitUsage
}

// print writes the result of a renderer to stdout.
func (c *command) print(text []byte, err error) int {
	if err == nil && len(text) > 0 {
		_, err = c.stdout.Write(text)
	}
	if err != nil {
		c.console.say("cannot print the result: " + err.Error())
		return exitError
	}
	return exitClean
}
