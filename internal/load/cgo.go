package load

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A translation holds the Go files that cgo writes for a package.
type translation struct {
	once    sync.Once
	files   []string
	failure *Failure
}

// compiledFiles returns the files that the compiler would get. It runs cgo,
// which is slow, only for a package that uses it.
func (p *Package) compiledFiles(ctx context.Context) ([]string, *Failure) {
	if len(p.listed.CgoFiles) == 0 {
		return p.Files, nil
	}
	p.cgo.once.Do(func() { p.cgo.files, p.cgo.failure = p.translate(ctx) })
	return slices.Concat(p.listed.paths(p.listed.GoFiles), p.cgo.files), p.cgo.failure
}

func (p *Package) translate(ctx context.Context) ([]string, *Failure) {
	w := p.universe.workspace
	patterns := []string{p.Path}
	if p.Path == "command-line-arguments" {
		patterns = w.sortedPatterns()
	}
	listed, err := w.runCgo(ctx, patterns)
	if err != nil {
		return nil, p.fail(Error{Message: "cgo: " + err.Error()})
	}
	var files []string
	for _, l := range listed {
		if l.Error != nil {
			return nil, p.fail(Error{Message: "cgo failed:" + condense(l.Error.Err)})
		}
		// The translated files are those in the build cache.
		files = slices.DeleteFunc(l.CompiledGoFiles, func(name string) bool { return !filepath.IsAbs(name) })
	}
	if len(files) == 0 {
		return nil, p.fail(Error{Message: "cgo gave no output: `go build " + p.Path + "` shows why"})
	}
	// cgo read these itself. Reading them again shows whether they changed.
	for _, name := range p.listed.paths(p.listed.CgoFiles) {
		_, _ = p.universe.sources.read(name)
	}
	return files, nil
}

// runCgo repeats a failed run on one thread: cgo reports whichever file fails
// soonest, and the message must be the same every time.
func (w *workspace) runCgo(ctx context.Context, patterns []string) ([]*listed, error) {
	flags := []string{"-compiled", "-json=CompiledGoFiles,Error"}
	packages, err := w.goList(ctx, flags, patterns)
	if !slices.ContainsFunc(packages, func(l *listed) bool { return l.Error != nil }) {
		return packages, err
	}
	serial := *w
	serial.cfg.Env = append(slices.Clip(w.cfg.Env), "GOMAXPROCS=1")
	return serial.goList(ctx, flags, patterns)
}

// condense indents the first distinct lines of a tool's output. pkg-config alone
// repeats itself once for every file.
func condense(output string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(output)) {
		line = "\n\t" + strings.TrimRight(line, "\r\n")
		if !strings.HasPrefix(line, "\n\t# ") && !slices.Contains(lines, line) && len(lines) < maxErrors {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

func cgoSettings(env []string) []string {
	var settings []string
	for _, name := range []string{"CGO_CFLAGS", "CGO_CPPFLAGS", "PKG_CONFIG", "PKG_CONFIG_PATH"} {
		settings = append(settings, Getenv(env, name))
	}
	return settings
}
