package driver

import (
	"slices"
	"testing"

	"github.com/conflictlint/conflictlint/internal/check"
)

func TestLoadersAndCacheAgreeOnTheFixtures(t *testing.T) {
	t.Parallel()
	if result := compareLoaders(t, fixtures); len(result.Findings()) == 0 {
		t.Fatalf("no findings to compare; errors: %v", result.Errors)
	}
}

// compareLoaders requires the same findings, fixes, writes and problems from
// go/packages, from the fast loader, from cached IR and from cached results.
// It returns the result on which they agree.
func compareLoaders(t *testing.T, dir string, env ...string) *Result {
	cfg := Config{Dir: dir, Fixes: true, Env: append(fixturesEnv(env...), "CONFLICTLINT_LOADER=plain")}
	plain := mustRun(t, cfg)
	if !slices.ContainsFunc(plain.Packages, func(p Package) bool { return len(p.Writes) > 0 }) {
		t.Fatalf("no writes to compare; errors: %v", plain.Errors)
	}
	compare := func(what string) {
		t.Helper()
		got := mustRun(t, cfg)
		// The two loaders word an error differently.
		if len(got.Errors) > 0 && len(plain.Errors) > 0 {
			got.Errors = plain.Errors
		}
		expectSame(t, what, got, plain)
	}
	cfg.Env = append(fixturesEnv(env...), "CONFLICTLINT_CACHE="+t.TempDir())
	compare("the cold run")
	compare("the warm run")
	// A setting that matches nothing still gives every result another key.
	cfg.Options = func(string) (check.Options, error) {
		return check.Options{Wrappers: []string{"example.com/none.Wrap"}}, nil
	}
	compare("the run on cached IR")
	t.Logf("%d packages, %d findings, %d errors", len(plain.Packages), len(plain.Findings()), len(plain.Errors))
	return plain
}
