// Package check runs the rules on one package and settles precedence.
package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/rules/ignoreconflict"
	"github.com/conflictlint/conflictlint/internal/rules/retryall"
	"github.com/conflictlint/conflictlint/internal/rules/staleobject"
	"github.com/conflictlint/conflictlint/internal/rules/unsafewrite"
)

// Options are all that can change a Result besides the code.
type Options struct {
	// Passes names the passes to run. Empty means all.
	Passes []string
	// IncludeTests also checks the functions in the package's test files.
	IncludeTests bool

	// Third-party functions, named as types.Func.FullName does:
	// "example.com/errs.Wrap" or "(*example.com/q.Queue).Again".
	Wrappers     []string // return an error that keeps their error argument's chain
	RetryHelpers []string // call their func argument again after a Conflict
	Requeuers    []string // make the work come again
}

// Result holds both tiers, sorted. Settings and ignore comments are not applied.
type Result struct {
	Findings []finding.Finding
	Writes   []finding.Write
	Problems []finding.Problem
}

var passes = []struct {
	name  string
	rules []rules.Rule
}{
	{finding.RetryAll, retryall.Rules},
	{finding.IgnoreConflict, ignoreconflict.Rules},
	{finding.UnsafeWrite, unsafewrite.Rules},
	{finding.StaleObject, staleobject.Rules},
}

func (o Options) rules() []rules.Rule {
	var chosen []rules.Rule
	for _, pass := range passes {
		if len(o.Passes) == 0 || slices.Contains(o.Passes, pass.name) {
			chosen = append(chosen, pass.rules...)
		}
	}
	return chosen
}

func (o Options) declared() map[kube.Symbol]kube.Model {
	models := map[kube.Symbol]kube.Model{}
	declare := func(names []string, model kube.Model) {
		for _, name := range names {
			models[kube.ParseSymbol(name)] = model
		}
	}
	declare(o.Wrappers, kube.Model{Role: kube.Wraps})
	declare(o.RetryHelpers, kube.Model{Host: &kube.Host{Style: kube.OnConflict}})
	declare(o.Requeuers, kube.Model{Role: kube.Requeues})
	return models
}

// Package checks pkg. imports are all the first-party packages that it imports,
// directly or not, in any order. It is safe for concurrent use.
func Package(pkg *ir.Package, imports []*ir.Package, opts Options) Result {
	if !pkg.Requests() && !slices.ContainsFunc(imports, (*ir.Package).Requests) {
		return Result{Problems: pkg.Problems}
	}
	own := checkOnce(pkg, func() []*ir.Package { return imports }, opts)
	result := Result{slices.Clone(own.Findings), slices.Clone(own.Writes), slices.Concat(own.Problems, pkg.Problems)}
	// Tests get a program of their own, so that they never change a verdict on other files.
	if opts.IncludeTests && slices.ContainsFunc(pkg.Funcs, func(fn *ir.Func) bool { return fn.Test }) {
		tests := run(graph.New(pkg, imports, opts.declared(), true), opts)
		result.Findings = append(result.Findings, slices.DeleteFunc(tests.Findings, func(f finding.Finding) bool { return !f.InTest })...)
		result.Writes = append(result.Writes, slices.DeleteFunc(tests.Writes, func(w finding.Write) bool { return !w.InTest })...)
		result.Problems = append(result.Problems, tests.Problems...)
	}
	finding.Sort(result.Findings)
	slices.SortStableFunc(result.Writes, func(a, b finding.Write) int { return a.Call.Span.Compare(b.Call.Span) })
	slices.SortStableFunc(result.Problems, func(a, b finding.Problem) int { return a.Span.Compare(b.Span) })
	result.Problems = slices.CompactFunc(result.Problems, func(a, b finding.Problem) bool { return a.Span == b.Span })
	return result
}

// checker gathers the verdicts on one program.
type checker struct {
	prog     *graph.Program
	opts     Options
	verdicts []verdict
	defaults map[faultKey]bool
	problems []finding.Problem
}

func run(prog *graph.Program, opts Options) checked {
	c, chosen := &checker{prog: prog, opts: opts, defaults: map[faultKey]bool{}}, opts.rules()
	var a *errflow.Analysis
	c.guard(nil, func() { a = errflow.New(prog) })
	if a == nil {
		return checked{Result: Result{Problems: c.problems}}
	}
	for _, w := range a.Writes {
		c.ask(w, chosen, func(rule rules.Rule) func(*errflow.Write) *rules.Fault { return rule.Write })
	}
	for _, get := range a.Gets {
		c.ask(get, chosen, func(rule rules.Rule) func(*errflow.Write) *rules.Fault { return rule.Get })
	}
	for _, rule := range chosen {
		if rule.Program != nil {
			c.guard(nil, func() {
				for _, fault := range rule.Program(a) {
					c.add(rule.ID, fault, nil)
				}
			})
		}
	}
	var result Result
	c.guard(nil, func() { result.Findings, result.Writes = c.findings(), c.fates(a) })
	result.Problems = slices.Concat(c.problems, prog.Problems)
	return checked{result, c.defaults}
}

func (c *checker) ask(w *errflow.Write, chosen []rules.Rule, question func(rules.Rule) func(*errflow.Write) *rules.Fault) {
	c.guard(w.At.Frame.Fn, func() {
		for _, rule := range chosen {
			if check := question(rule); check != nil {
				if fault := check(w); fault != nil {
					c.add(rule.ID, fault, w)
				}
			}
		}
	})
}

// guard turns a panic into a problem that names the function, and spares the rest.
func (c *checker) guard(fn *ir.Func, work func()) {
	c.prog.Current = nil
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		problem := finding.Problem{Function: "package " + c.prog.Home.Path, Message: fmt.Sprint("internal error: ", cause), Crash: true}
		if fn = cmp.Or(fn, c.prog.Current); fn != nil {
			problem.Span, problem.Function = fn.Span(fn.Pos), fn.Name
		}
		c.problems = append(c.problems, problem)
	}()
	work()
}
