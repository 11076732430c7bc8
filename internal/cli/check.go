package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/report"
	"github.com/conflictlint/conflictlint/internal/source"
)

// check analyses the packages and prints the result. With an error, nothing is
// on stdout yet.
func (c *command) check(ctx context.Context) (int, error) {
	s, err := c.newSession()
	if err != nil {
		return exitError, err
	}
	if c.fix || c.diff {
		return s.applyFixes(ctx)
	}
	stopProgress := c.console.showProgress()
	out, err := s.examine(ctx, nil)
	stopProgress()
	if err != nil {
		return exitError, err
	}
	var notes []string
	if c.writeBaseline {
		note, err := s.saveBaseline(ctx, out)
		if err != nil {
			return exitError, err
		}
		notes = append(notes, note)
	}
	return s.finish(out, notes), nil
}

// finish prints an outcome, with notes after its summary, and returns the exit code.
func (s *session) finish(out *outcome, notes []string) int {
	printed := s.printOutcome(out)
	s.sayErrors(out)
	switch {
	case out.Packages == 0 && len(out.errors) > 0:
		// Counts of nothing would only bury the cause.
	case s.writes:
		s.console.say(out.FateLines()...)
	default:
		s.console.say(s.staleLines(out.stale)...)
		s.console.say(out.Lines()...)
	}
	if out.Packages > 0 && slices.ContainsFunc(out.errors, func(err driver.Error) bool { return err.File != "" }) {
		s.console.say(`to leave a folder out, list it under "exclude" in .conflictlint.yaml`)
	}
	s.console.say(notes...)
	switch {
	case printed != exitClean || len(out.errors) > 0:
		return exitError
	case len(out.Findings) > 0 && !s.writes:
		return exitFindings
	}
	return exitClean
}

// fail reports a run that has no result. Formats for programs still get a
// document, which holds the error.
func (c *command) fail(err error) int {
	c.printOutcome(&outcome{errors: []driver.Error{{Message: err.Error()}}})
	c.console.say(c.shorten(err.Error()))
	return exitError
}

func (c *command) printOutcome(out *outcome) int {
	switch {
	case c.diff:
		return exitClean
	case c.writes:
		return c.print(c.printer().RenderWrites(c.format, out.Writes, out.errors))
	}
	return c.print(c.printer().Render(c.format, report.Report{Findings: out.Findings, Errors: out.errors}))
}

func (c *command) sayErrors(out *outcome) {
	p := c.printer()
	for _, problem := range out.warnings {
		c.console.say(fmt.Sprintf("%s: %s was not analysed in full: %s", p.Place(problem.Span), problem.Function, problem.Message))
	}
	for _, err := range out.errors {
		if err.File != "" {
			err.File = p.Path(err.File)
		}
		c.console.say(err.Error())
	}
}

// shorten makes the file name that starts each line of a message relative.
func (c *command) shorten(message string) string {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, c.dir+string(filepath.Separator))
	}
	return strings.Join(lines, "\n")
}

func (c *command) printer() *report.Printer {
	return &report.Printer{
		Dir:     c.dir,
		Root:    repositoryRoot(c.dir),
		Files:   source.New(nil),
		Excerpt: c.stdout.terminal,
		Color:   c.stdout.color(),
	}
}

// repositoryRoot returns the top of the git checkout around dir, or else the
// workspace of a GitHub job, or dir. Code hosts resolve paths from there,
// wherever the module is.
func repositoryRoot(dir string) string {
	above := dir
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		above = resolved
	}
	for ; filepath.Dir(above) != above; above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	workspace := os.Getenv("GITHUB_WORKSPACE")
	if inside, err := filepath.Rel(workspace, dir); err == nil && filepath.IsLocal(inside) {
		return workspace
	}
	return dir
}
