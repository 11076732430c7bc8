package apply

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// fixesPerFinding bounds how often one finding may come back.
const fixesPerFinding = 4

type function struct{ pkg, name string }

// fault names a finding from one round to the next, in which positions move.
type fault struct {
	rule      string
	at, write function
}

func faultOf(f finding.Finding) fault {
	return fault{f.Rule, function{f.Package, f.Function}, function{f.Write.Package, f.Write.Function}}
}

func count(findings []finding.Finding) map[fault]int {
	counts := map[fault]int{}
	for _, f := range findings {
		counts[faultOf(f)]++
	}
	return counts
}

// markIneffective notes the fixes of one round that did not clear their own
// finding, and reports whether there were any. An error can be masked several
// times on its way, so that rule is judged at the end.
func (p *planner) markIneffective(now, next state, batch []finding.Finding) bool {
	before, after, known := count(now.Findings), count(next.Findings), len(p.futile)
	for at, applied := range count(batch) {
		if at.rule != finding.MaskedConflict && before[at]-after[at] < applied {
			p.futile[at] = "the write would still be reported"
		}
	}
	return len(p.futile) > known
}

// markFutile notes the fixes that only traded their finding for one that is
// left, and reports whether there were any. A default finding for a strict one
// is a gain.
func (p *planner) markFutile(end state) bool {
	before, after, fixed, known := count(p.base.Findings), count(end.Findings), count(end.fixed), len(p.futile)
	for _, left := range end.Findings {
		at := faultOf(left)
		if needsVendoring(left) || after[at] < before[at] || after[at] == before[at] && fixed[at] == 0 {
			continue
		}
		for _, f := range suspects(end.fixed, at) {
			if left.Tier <= f.Tier {
				p.futile[faultOf(f)] = "the write would still be reported, as " + left.Rule + ", which needs a change by hand"
			}
		}
	}
	return len(p.futile) > known
}

// suspects returns the fixes that are nearest to a finding.
func suspects(fixed []finding.Finding, left fault) []finding.Finding {
	for _, near := range []func(fault) bool{
		func(f fault) bool { return f.at == left.at && f.write == left.write },
		func(f fault) bool { return f.write == left.write },
	} {
		if found := slices.DeleteFunc(slices.Clone(fixed), func(f finding.Finding) bool { return !near(faultOf(f)) }); len(found) > 0 {
			return found
		}
	}
	return nil
}
