package check

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/rules"
)

// WithRule checks pkg with one more rule, which is asked last. No other check may run meanwhile.
func WithRule(pkg *ir.Package, extra rules.Rule) Result {
	last := &passes[len(passes)-1]
	own := last.rules
	defer func() { last.rules = own }()
	last.rules = append(slices.Clone(own), extra)
	return run(graph.New(pkg, nil, nil, false), Options{}).Result
}
