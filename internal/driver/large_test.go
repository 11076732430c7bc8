//go:build large

package driver

import (
	"flag"
	"path/filepath"
	"testing"
)

var checkouts = flag.String("checkouts", "", "the module folders to compare the loaders on, as a list like PATH")

func TestLoadersAndCacheAgreeOnCheckouts(t *testing.T) {
	if *checkouts == "" {
		t.Fatal("name the module folders with -checkouts")
	}
	for _, dir := range filepath.SplitList(*checkouts) {
		// A checkout's own go.work files apply, as they do for its users.
		t.Run(filepath.Base(dir), func(t *testing.T) { compareLoaders(t, dir, "GOWORK=") })
	}
}

func TestNoCrashOnTheStandardLibrary(t *testing.T) { expectNoCrash(t, fixtures, "std") }

func TestNoCrashOnTheDependenciesOfTheFixtures(t *testing.T) { expectNoCrash(t, fixtures, "./...") }
