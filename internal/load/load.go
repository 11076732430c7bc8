// Package load turns patterns into packages that can be type-checked one by one.
//
// It compiles nothing. A package is checked against the declarations of its
// imports, which package slim cuts out of their source and package typedata
// stores. First-party imports are treated like any other, so packages can be
// checked in any order, each one's syntax can be dropped at once, and a key for
// all that its types depend on is known before anything is parsed.
//
// The go command stays the authority on which files make up a package. Its
// answer is kept, and used again while nothing that it read has changed.
package load

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/cache"
)

// Config says what to load.
type Config struct {
	Dir      string // absolute
	Patterns []string
	Tags     []string
	Tests    bool
	Overlay  map[string][]byte
	Env      []string
	Cache    *cache.Cache
	// Plain takes all types from go/packages. It is several times slower.
	Plain bool
	// AllFirstParty treats every dependency as first-party and named.
	AllFirstParty bool
}

// Program is what the patterns name.
type Program struct {
	// Packages are the named packages and their first-party imports. Imports
	// come before their importers.
	Packages []*Package
	// Errors are those of patterns and modules. See also Package.Check.
	Errors []Error
	// Excluded are the named files that build constraints left out.
	Excluded []string
	// Whole holds the folders of the modules that were named whole.
	Whole map[string]bool

	sources *sources
}

// Load lists the packages. It parses none of them.
func Load(ctx context.Context, cfg Config) *Program {
	plan := planWorkspaces(cfg)
	program := &Program{Errors: plan.errors, Whole: plan.whole, sources: &sources{overlay: cfg.Overlay}}
	matched := map[string]bool{}
	match := func(patterns []string) {
		for _, pattern := range patterns {
			matched[pattern] = true
		}
	}
	for _, w := range plan.workspaces {
		list, err := w.list(ctx, program.sources)
		if err != nil {
			program.Errors = append(program.Errors, Error{File: w.file, Message: err.Error()})
			for _, patterns := range w.patterns {
				match(patterns)
			}
			continue
		}
		for _, p := range list.Packages {
			for _, pattern := range p.Match {
				match(w.patterns[pattern])
			}
		}
		program.Packages = append(program.Packages, buildGraph(w, list, program.sources)...)
		program.Excluded = append(program.Excluded, w.excluded(list)...)
	}
	slices.Sort(program.Excluded)
	program.Excluded = slices.Compact(program.Excluded)
	program.reportUnmatched(plan.patterns, matched)
	return program
}

func (p *Program) reportUnmatched(patterns []string, matched map[string]bool) {
	for _, pattern := range patterns {
		// The go command itself reports a pattern without a wildcard.
		if matched[pattern] || !strings.Contains(pattern, "...") && len(p.Packages) > 0 {
			continue
		}
		message := fmt.Sprintf("pattern %s matches no packages", pattern)
		if len(p.Packages) == 0 && len(p.Excluded) > 0 {
			message += ": build constraints leave out every Go file (see -tags)"
		}
		p.Errors = append(p.Errors, Error{Message: message})
	}
}

// ReadFile returns the contents of a file, from the overlay if it is there.
func (p *Program) ReadFile(name string) ([]byte, error) { return p.sources.read(name) }

// Changed reports whether a file was seen to change after its package's key was
// made. What is computed from then on must not be stored under any key.
func (p *Program) Changed() bool { return p.sources.changed.Load() }
