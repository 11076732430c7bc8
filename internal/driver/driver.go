// Package driver turns patterns into findings per package.
//
// A package goes through three stages, each cached under a key that is known
// before the stage runs:
//
//	lower  source to IR        its own files, and the declarations that it imports
//	check  IR to findings      the source of every first-party package below it
//	fix    findings to edits   the same, and the module's versions
//
// So a run in which nothing changed parses nothing, and an edit inside a function
// has only its own package type-checked again. The driver calls the engine
// directly, because go/analysis would keep every package's syntax and types
// alive and has no place for a cache.
package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/load"
)

// Run analyses the packages that cfg names. Its error means that the run could
// not start, or that ctx is done, in which case it returns at once. What could
// not be loaded is in Result.Errors.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	return newRun(cfg).start(ctx)
}

type run struct {
	cfg      Config
	engine   engine
	progress *progress
	// allFirstParty is for tests that need much and varied code.
	allFirstParty bool

	cache      *cache.Cache
	executable cache.Key
	program    *load.Program
	units      []*unit // imports first
}

func newRun(cfg Config) *run {
	if cfg.Env == nil {
		cfg.Env = os.Environ()
	}
	if len(cfg.Patterns) == 0 {
		cfg.Patterns = []string{"./..."}
	}
	return &run{cfg: cfg, engine: realEngine, progress: &progress{report: cfg.Progress}}
}

// start does not wait for the work when ctx is done, because neither the type
// checker nor the engine can be interrupted within a package.
func (r *run) start(ctx context.Context) (*Result, error) {
	defer r.progress.stop()
	var result *Result
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = r.analyse(ctx)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return result, err
	}
}

func (r *run) analyse(ctx context.Context) (*Result, error) {
	done := make(chan struct{})
	defer close(done)
	go raiseHeapFloor(done)
	config, err := r.loadConfig()
	if err != nil {
		return nil, err
	}
	defer r.cache.Close()

	r.progress.begin("listing", 0)
	r.program = load.Load(ctx, config)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := r.planUnits(); err != nil {
		return nil, err
	}
	stale := r.restoreResults()
	r.each(ctx, "loading", withImports(stale), r.lower)
	r.each(ctx, "checking", stale, r.check)
	if r.cfg.Fixes && ctx.Err() == nil {
		r.each(ctx, "fixing", r.chooseFixes(), r.fix)
	}
	return r.collect(), nil
}

// loadConfig also opens the cache.
func (r *run) loadConfig() (load.Config, error) {
	dir, err := filepath.Abs(r.cfg.Dir)
	if err != nil {
		return load.Config{}, fmt.Errorf("finding the working directory: %w", err)
	}
	loader := load.Getenv(r.cfg.Env, "CONFLICTLINT_LOADER")
	switch loader {
	case "", "fast":
		c := cache.Open(load.Getenv(r.cfg.Env, "CONFLICTLINT_CACHE"))
		if c != nil {
			var ok bool
			if r.executable, ok = load.ExecutableKey(c); ok {
				r.cache = c
			}
		}
	case "plain":
	default:
		return load.Config{}, fmt.Errorf("CONFLICTLINT_LOADER is %q, but must be fast or plain", loader)
	}
	return load.Config{
		Dir: dir, Patterns: r.cfg.Patterns, Tags: r.cfg.Tags, Tests: r.cfg.IncludeTests, Overlay: r.cfg.Overlay,
		Env: r.cfg.Env, Cache: r.cache, Plain: loader == "plain", AllFirstParty: r.allFirstParty,
	}, nil
}

// cacheFor returns the cache for storing what was just computed, or nil if that
// may not match its key.
func (r *run) cacheFor(ctx context.Context) *cache.Cache {
	if ctx.Err() != nil || r.program.Changed() {
		return nil
	}
	return r.cache
}
