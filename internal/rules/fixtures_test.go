package rules_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
	"github.com/conflictlint/conflictlint/internal/rules/ignoreconflict"
	"github.com/conflictlint/conflictlint/internal/rules/retryall"
	"github.com/conflictlint/conflictlint/internal/rules/staleobject"
	"github.com/conflictlint/conflictlint/internal/rules/unsafewrite"
)

// TestFixtures has a subtest for each testdata/PASS/RULE/NAME/{bad,good}.
func TestFixtures(t *testing.T) {
	root := fixturetest.Dir(t)
	wants, err := fixturetest.Wants(root)
	loadtest.Must(t, err)
	result := fixturetest.Run(t, driver.Config{Dir: root, IncludeTests: true})
	mismatches := fixturetest.Mismatches(root, wants, result.Findings())

	sides := slices.Collect(maps.Keys(mismatches))
	for _, pkg := range result.Packages {
		for _, file := range pkg.Files {
			sides = append(sides, fixturetest.Side(root, file))
		}
	}
	slices.Sort(sides)
	for _, side := range slices.Compact(sides) {
		t.Run(side, func(t *testing.T) {
			for _, mismatch := range mismatches[side] {
				t.Error(mismatch)
			}
			marked := slices.ContainsFunc(wants, func(w fixturetest.Want) bool { return fixturetest.Side(root, w.File) == side })
			if strings.HasSuffix(side, "/bad") && !marked {
				t.Error("no want comment marks the fault")
			}
		})
	}
}

func TestEveryRuleHasAFixture(t *testing.T) {
	wants, err := fixturetest.Wants(fixturetest.Dir(t))
	loadtest.Must(t, err)
	for _, rule := range slices.Concat(retryall.Rules, ignoreconflict.Rules, unsafewrite.Rules, staleobject.Rules) {
		if !slices.ContainsFunc(wants, func(w fixturetest.Want) bool { return w.Rule == rule.ID }) {
			t.Errorf("no fixture wants %s", rule.ID)
		}
	}
}
