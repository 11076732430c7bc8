package invariance

import (
	"flag"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

var (
	seed = flag.Uint64("seed", 1, "chooses the new names and the combinations")
	keep = flag.String("keep", "", "copy the rewritten module to this new `folder`")
)

type rewrite struct {
	name  string
	apply func(*program)
	// leastChanged is the percentage of fixtures that it must find something to change in.
	leastChanged int
}

var rewrites = []rewrite{
	{"renamed-locals", renameLocals, 90},
	{"renamed-declarations", renameDeclarations, 90},
	{"aliased-imports", aliasImports, 90},
	{"switch", ifToSwitch, 80},
	{"inverted", invertConditions, 80},
	{"wrapped", wrapErrors, 70},
	{"write-in-helper", extractWrites(beside), 80},
	{"write-in-package", extractWrites(elsewhere), 80},
	{"test-in-helper", extractTests(beside), 30},
	{"test-in-package", extractTests(elsewhere), 30},
}

const (
	original          = "original"
	combined          = "combined"
	combinationLength = 4
)

// A variant is one side of a fixture after some rewrites.
type variant struct {
	kind, side string
	steps      []string // those that changed something
}

func TestVerdictsSurviveRewrites(t *testing.T) {
	sides, libs := readFixtures(t)
	dir := fixturetest.Project(t, "")
	variants := map[string][]variant{}
	for _, side := range slices.Sorted(maps.Keys(sides)) {
		write(t, dir, sides[side].movedTo(original))
		random := randomFor(side)
		try := func(kind string, share float64, chosen ...rewrite) {
			code, steps, err := applyAll(sides[side], libs, random, share, chosen)
			if err != nil {
				t.Fatalf("rewriting %s (%s) after %v: %v", side, kind, steps, err)
			}
			if len(steps) > 0 {
				write(t, dir, code.movedTo(kind))
				variants[kind] = append(variants[kind], variant{kind, side, steps})
			}
		}
		for _, r := range rewrites {
			try(r.name, 1, r)
		}
		shuffled := slices.Clone(rewrites)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		try(combined, 0.75, shuffled[:combinationLength]...)
	}
	if *keep != "" {
		loadtest.Must(t, os.CopyFS(*keep, os.DirFS(dir)))
	}

	found := findingsBySide(dir, sides, fixturetest.Run(t, driver.Config{Dir: dir}))
	for _, r := range append(slices.Clone(rewrites), rewrite{name: combined, leastChanged: 90}) {
		t.Run(r.name, func(t *testing.T) {
			faulty := 0
			for _, v := range variants[r.name] {
				before, after := found[original+"/"+v.side], found[v.kind+"/"+v.side]
				if len(before) > 0 {
					faulty++
				}
				if lost, gained := compare(before, after); len(lost)+len(gained) > 0 {
					t.Errorf("%s after %v (seed %d): lost %q, gained %q", v.side, v.steps, *seed, lost, gained)
				}
			}
			changed := len(variants[r.name])
			t.Logf("changed %d of %d fixtures, %d of them with findings", changed, len(sides), faulty)
			if 100*changed < r.leastChanged*len(sides) || 4*faulty < changed {
				t.Errorf("want at least %d%% changed, and a quarter of those with findings", r.leastChanged)
			}
		})
	}
}

// randomFor gives each fixture its own numbers, so that a new one changes no other's variants.
func randomFor(side string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(side))
	return rand.New(rand.NewPCG(*seed, hash.Sum64()))
}

func applyAll(code sources, libs libraries, random *rand.Rand, share float64, chosen []rewrite) (sources, []string, error) {
	var steps []string
	for _, r := range chosen {
		p, err := parse(code, libs)
		if err != nil {
			return nil, steps, err
		}
		p.random, p.share = random, share
		before, err := p.print()
		if err != nil {
			return nil, steps, err
		}
		r.apply(p)
		if code, err = p.print(); err != nil {
			return nil, steps, err
		}
		if !maps.Equal(before, code) {
			steps = append(steps, r.name)
		}
	}
	return code, steps, nil
}

func readFixtures(t *testing.T) (map[string]sources, libraries) {
	root := fixturetest.Dir(t)
	sides, libs := map[string]sources{}, libraries{}
	for _, pkg := range fixturetest.TypeCheck(t, root) {
		for _, imported := range pkg.Types.Imports() {
			if !firstParty(imported) {
				libs[imported.Path()] = imported
			}
		}
		for _, f := range pkg.Files {
			name := pkg.Fset.File(f.Pos()).Name()
			text, err := os.ReadFile(name)
			loadtest.Must(t, err)
			side := fixturetest.Side(root, name)
			if sides[side] == nil {
				sides[side] = sources{}
			}
			sides[side][filepath.ToSlash(name[len(root)+1:])] = string(text)
		}
	}
	return sides, libs
}

func write(t *testing.T, dir string, code sources) {
	for name, text := range code {
		name = filepath.Join(dir, name)
		loadtest.Must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		loadtest.Must(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

// findingsBySide returns the findings by "kind/side".
func findingsBySide(dir string, sides map[string]sources, result *driver.Result) map[string][]finding.Finding {
	found := map[string][]finding.Finding{}
	for _, f := range result.Findings() {
		kind, folder, _ := strings.Cut(filepath.ToSlash(f.Span.File[len(dir)+1:]), "/")
		for sides[folder] == nil && folder != "." {
			folder = path.Dir(folder)
		}
		found[kind+"/"+folder] = append(found[kind+"/"+folder], f)
	}
	return found
}

// compare returns the tier and rule of each finding that only one list has.
func compare(before, after []finding.Finding) (lost, gained []string) {
	// A package cannot see its importers, so the strict tier may question a write that stands alone in one.
	var optional []string
	for _, f := range after {
		if f.Tier == finding.Strict && strings.HasPrefix(path.Base(f.Package), helperFolder) {
			optional = append(optional, verdict(f))
		} else {
			gained = append(gained, verdict(f))
		}
	}
	for _, f := range before {
		if i := slices.Index(gained, verdict(f)); i >= 0 {
			gained = slices.Delete(gained, i, i+1)
		} else if !slices.Contains(optional, verdict(f)) {
			lost = append(lost, verdict(f))
		}
	}
	return lost, gained
}

func verdict(f finding.Finding) string { return f.Tier.String() + " " + f.Rule }
