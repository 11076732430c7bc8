package apply

import (
	"bytes"
	"context"
	"fmt"
	"go/format"
	"maps"
	"os"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

type planner struct {
	analyze Analyze
	// original holds each file that a fix has named, as it was analysed.
	original map[string][]byte
	base     state
	// refused are the fixes that do not compile, and futile the faults whose
	// fixes leave a finding behind.
	refused []Dropped
	futile  map[fault]string
}

// state is the code after some fixes.
type state struct {
	Analysis
	files map[string][]byte
	fixed []finding.Finding
}

// Plan applies fixes in memory until none is left. Its first call of analyze
// has an empty overlay.
func Plan(ctx context.Context, analyze Analyze) (*Result, error) {
	p := &planner{analyze: analyze, original: map[string][]byte{}, futile: map[fault]string{}, base: state{files: map[string][]byte{}}}
	var err error
	if p.base.Analysis, err = analyze(ctx, map[string][]byte{}); err != nil {
		return nil, err
	}
	var fixed []finding.Finding
	before := p.base.Findings
	for {
		end, err := p.converge(ctx)
		if err != nil {
			return nil, err
		}
		if p.markFutile(end) {
			continue
		}
		if len(end.fixed) == 0 || len(p.futile) == 0 {
			if end, err = p.fixUnvendored(ctx, end); err != nil {
				return nil, err
			}
			result := p.result(end)
			result.Fixed, result.before = slices.Concat(fixed, end.fixed), before
			return result, nil
		}
		fixed = append(fixed, end.fixed...)
		// A second run must change nothing, and it would judge the futile fixes afresh.
		p.base, p.futile = state{Analysis: end.Analysis, files: end.files}, map[fault]string{}
	}
}

func (p *planner) converge(ctx context.Context) (state, error) {
	now := p.base
	for {
		batch, err := p.nextBatch(ctx, &now, false)
		if err != nil || len(batch) == 0 {
			return now, err
		}
		next, err := p.compiling(ctx, now, batch)
		if err != nil {
			return now, err
		}
		if !p.markIneffective(now, next, next.fixed[len(now.fixed):]) {
			now = next
		}
	}
}

// nextBatch chooses again until the files of the batch are pinned, since pinning can change the findings.
func (p *planner) nextBatch(ctx context.Context, now *state, vendoring bool) ([]finding.Finding, error) {
	for ctx.Err() == nil {
		batch := p.choose(*now, vendoring)
		if len(batch) == 0 {
			return nil, nil
		}
		if pinned, err := p.pin(ctx, now, batch); err != nil || !pinned {
			return batch, err
		}
	}
	return nil, ctx.Err()
}

// choose returns fixes that can be applied together: those that need a
// package to be vendored, or the others.
func (p *planner) choose(now state, vendoring bool) []finding.Finding {
	first, used := count(p.base.Findings), count(now.fixed)
	var batch []finding.Finding
	var edits []finding.Edit
	for _, f := range now.Findings {
		at := faultOf(f)
		if f.Fix == nil || needsVendoring(f) != vendoring || p.futile[at] != "" || used[at] >= fixesPerFinding*max(first[at], 1) ||
			slices.ContainsFunc(p.refused, func(d Dropped) bool { return slices.Equal(d.Finding.Fix.Edits, f.Fix.Edits) }) {
			continue
		}
		if !slices.ContainsFunc(f.Fix.Edits, func(e finding.Edit) bool { return clashes(e, edits) }) {
			batch, edits = append(batch, f), append(edits, f.Fix.Edits...)
		}
	}
	return batch
}

func clashes(e finding.Edit, others []finding.Edit) bool {
	return slices.ContainsFunc(others, func(o finding.Edit) bool {
		return e != o && e.File == o.File && e.Start < o.End && o.Start < e.End
	})
}

// pin reads the files of batch that are new to the plan, and reports whether there were
// any. It then analyses again, since edits must be made for the very bytes that were read.
func (p *planner) pin(ctx context.Context, now *state, batch []finding.Finding) (bool, error) {
	known := len(p.original)
	for name := range editsByFile(batch) {
		if _, ok := p.original[name]; ok {
			continue
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return false, fmt.Errorf("reading a file to fix: %w", err)
		}
		p.original[name] = data
	}
	if len(p.original) == known {
		return false, nil
	}
	var err error
	if now.Analysis, err = p.run(ctx, now.files); len(now.fixed) == 0 {
		p.base = *now
	}
	return true, err
}

func editsByFile(findings []finding.Finding) map[string][]finding.Edit {
	edits := map[string][]finding.Edit{}
	for _, f := range findings {
		for _, e := range f.Fix.Edits {
			edits[e.File] = append(edits[e.File], e)
		}
	}
	return edits
}

func (p *planner) run(ctx context.Context, files map[string][]byte) (Analysis, error) {
	overlay := maps.Clone(p.original)
	changed, _ := withStandIns(files)
	maps.Copy(overlay, changed)
	return p.analyze(ctx, overlay)
}

// compiling applies as much of batch as compiles, halving it until a single fix is to blame.
func (p *planner) compiling(ctx context.Context, now state, batch []finding.Finding) (state, error) {
	for {
		next := state{files: maps.Clone(now.files), fixed: slices.Concat(now.fixed, batch)}
		problem := p.edit(next.files, batch)
		if problem == "" {
			var err error
			if next.Analysis, err = p.run(ctx, next.files); err != nil {
				return now, err
			}
			problem = newError(now.Errors, next.Errors)
		}
		if problem == "" {
			return next, nil
		}
		if len(batch) == 1 {
			p.refused = append(p.refused, Dropped{batch[0], "the result would not compile: " + problem})
			return now, nil
		}
		batch = batch[:len(batch)/2]
	}
}

// edit applies batch to files and returns what went wrong, if anything.
func (p *planner) edit(files map[string][]byte, batch []finding.Finding) string {
	for name, edits := range editsByFile(batch) {
		old, ok := files[name]
		if !ok {
			old = p.original[name]
		}
		edited, err := syntax.Apply(old, edits)
		if err != nil {
			return err.Error()
		}
		files[name] = keepFormatted(old, edited)
	}
	return ""
}

// keepFormatted formats a file that was formatted before, which puts the
// imports of several fixes in order. It keeps a BOM and CRLF.
func keepFormatted(old, edited []byte) []byte {
	const bom = "\ufeff"
	gofmt := func(src []byte) []byte {
		out, err := format.Source(bytes.ReplaceAll(bytes.TrimPrefix(src, []byte(bom)), []byte("\r\n"), []byte("\n")))
		if err != nil {
			return src
		}
		if bytes.Contains(old, []byte("\r\n")) {
			out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
		}
		if bytes.HasPrefix(old, []byte(bom)) {
			out = append([]byte(bom), out...)
		}
		return out
	}
	if !bytes.Equal(gofmt(old), old) {
		return edited
	}
	return gofmt(edited)
}

func newError(before, after []CompileError) string {
	for _, e := range after {
		if !slices.Contains(before, e) {
			return e.Message
		}
	}
	return ""
}

func (p *planner) result(end state) *Result {
	r := &Result{Left: slices.Clone(end.Findings)}
	for i, f := range r.Left {
		if f.Fix == nil {
			continue
		}
		reason := p.futile[faultOf(f)]
		if j := slices.IndexFunc(p.refused, func(d Dropped) bool { return slices.Equal(d.Finding.Fix.Edits, f.Fix.Edits) }); j >= 0 {
			reason = p.refused[j].Reason
		}
		if reason == "" && needsVendoring(f) {
			continue
		}
		if reason == "" {
			reason = "fixes of this function keep leading to further findings"
		}
		r.Dropped = append(r.Dropped, Dropped{f, reason})
		r.Left[i].Fix, r.Left[i].Advice = nil, fix.Advice(f.Rule)
	}
	for _, name := range slices.Sorted(maps.Keys(end.files)) {
		if !bytes.Equal(p.original[name], end.files[name]) {
			r.Files = append(r.Files, File{name, p.original[name], end.files[name]})
		}
	}
	_, r.Notes = withStandIns(end.files)
	return r
}
