package check_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/check"
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
	"github.com/conflictlint/conflictlint/internal/rules"
)

// TestPackage loads the libraries once for all its parts.
func TestPackage(t *testing.T) {
	archive, err := os.ReadFile("testdata/project.txtar")
	loadtest.Must(t, err)
	dir := fixturetest.Project(t, string(archive))
	packages := map[string]*ir.Package{}
	for _, typed := range fixturetest.TypeCheck(t, dir) {
		packages[typed.Types.Name()] = fixturetest.Lower(typed)
	}
	t.Run("passes", func(t *testing.T) { testPasses(t, packages["passes"]) })
	t.Run("declared functions", func(t *testing.T) { testDeclared(t, packages["declared"]) })
	t.Run("tests", func(t *testing.T) { testIncludeTests(t, packages["tested"]) })
	t.Run("panics", func(t *testing.T) { testPanics(t, packages["passes"]) })
}

// defaults returns the default findings as "Function rule".
func defaults(result check.Result) []string {
	var found []string
	for _, f := range result.Findings {
		if f.Tier == finding.Default {
			found = append(found, f.Function+" "+f.Rule)
		}
	}
	return found
}

func expectDefaults(t *testing.T, what string, result check.Result, want ...string) {
	t.Helper()
	if got := defaults(result); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

const (
	anyError  = "AnyError " + finding.RetryAnyError
	swallowed = "Swallowed " + finding.SwallowedConflict
	noVersion = "NoVersion " + finding.MissingVersion
	stale     = "Stale " + finding.StaleRetry
)

func testPasses(t *testing.T, pkg *ir.Package) {
	all := check.Package(pkg, nil, check.Options{})
	expectDefaults(t, "all passes", all, anyError, swallowed, noVersion, stale)
	for passes, want := range map[string][]string{
		finding.RetryAll:                             {anyError},
		finding.IgnoreConflict:                       {swallowed},
		finding.UnsafeWrite:                          {noVersion},
		finding.StaleObject:                          {stale},
		finding.StaleObject + "," + finding.RetryAll: {anyError, stale},
	} {
		result := check.Package(pkg, nil, check.Options{Passes: strings.Split(passes, ",")})
		expectDefaults(t, passes, result, want...)
		if !reflect.DeepEqual(result.Writes, all.Writes) {
			t.Errorf("%s: the writes are %+v, want %+v", passes, result.Writes, all.Writes)
		}
	}
}

func testDeclared(t *testing.T, pkg *ir.Package) {
	const lib = fixturetest.ModulePath + "/lib"
	verdict := func(function string, opts check.Options) string {
		result := check.Package(pkg, nil, opts)
		i := slices.IndexFunc(result.Writes, func(w finding.Write) bool { return w.Call.Function == function })
		own := slices.DeleteFunc(defaults(result), func(f string) bool { return !strings.HasPrefix(f, function+" ") })
		return fmt.Sprint(result.Writes[i].Fates, own)
	}
	for _, c := range []struct {
		function, want string
		opts           check.Options
	}{
		{"Wrapped", "[lost] [Wrapped swallowed-conflict]", check.Options{Wrappers: []string{lib + ".Annotate"}}},
		{"Retried", "[retried] [Retried stale-retry]", check.Options{RetryHelpers: []string{lib + ".Again"}}},
		{"Requeued", "[requeued] []", check.Options{Requeuers: []string{"(*" + lib + ".Queue).Later"}}},
	} {
		if got := verdict(c.function, c.opts); got != c.want {
			t.Errorf("%s: got %s, want %s", c.function, got, c.want)
		}
		if verdict(c.function, check.Options{}) == c.want {
			t.Errorf("%s: the verdict is %s without the declaration too", c.function, c.want)
		}
	}
}

func testIncludeTests(t *testing.T, pkg *ir.Package) {
	without, with := check.Package(pkg, nil, check.Options{}), check.Package(pkg, nil, check.Options{IncludeTests: true})
	if got := without.Findings; len(got) != 1 || got[0].Function != "Assign" || got[0].Rule != finding.UpdateNoRetry {
		t.Errorf("without tests, want only update-no-retry in Assign, got %+v", got)
	}
	expectDefaults(t, "with tests", with, stale)
	if len(with.Writes) != 2 {
		t.Errorf("with tests, want two writes, got %+v", with.Writes)
	}
	with.Findings = slices.DeleteFunc(with.Findings, func(f finding.Finding) bool { return f.InTest })
	with.Writes = slices.DeleteFunc(with.Writes, func(w finding.Write) bool { return w.InTest })
	if !reflect.DeepEqual(with, without) {
		t.Errorf("tests change the result for other files to\n%+v\nfrom\n%+v", with, without)
	}
}

func testPanics(t *testing.T, pkg *ir.Package) {
	for function, rule := range map[string]rules.Rule{
		"Swallowed": {Write: func(w *errflow.Write) *rules.Fault {
			if w.At.Frame.Fn.Name == "Swallowed" {
				panic("on purpose")
			}
			return nil
		}},
		"package " + pkg.Path: {Program: func(*errflow.Analysis) []*rules.Fault { panic("on purpose") }},
	} {
		result := check.WithRule(pkg, rule)
		if got := result.Problems; len(got) != 1 || got[0].Function != function || !got[0].Crash || got[0].Message != "internal error: on purpose" {
			t.Errorf("want one crash in %s, got %+v", function, got)
		}
		expectDefaults(t, "after a panic in "+function, result, anyError, swallowed, noVersion, stale)
	}
}
