package apply

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/fix"
)

// optional are the packages that a fix may import although the vendor folder
// of a module with a Kubernetes client lacks them, each with what fixes use of it.
var optional = map[string]string{
	"k8s.io/client-go/util/retry": `package retry
type backoff struct{}
var DefaultRetry, DefaultBackoff backoff
var RetryOnConflict func(backoff, func() error) error
`,
	"k8s.io/apimachinery/pkg/api/equality": `package equality
var Semantic interface{ DeepEqual(a, b interface{}) bool }
`,
}

// unvendored returns the optional packages that text names and the module of a file lacks.
func unvendored(file, text string) []string {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(optional)), func(path string) bool { return !strings.Contains(text, strconv.Quote(path)) })
	if len(paths) == 0 {
		return nil
	}
	return fix.FindModule(filepath.Dir(file)).Unvendored(paths)
}

func needsVendoring(f finding.Finding) bool {
	return f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, func(e finding.Edit) bool { return len(unvendored(e.File, e.Text)) > 0 })
}

// fixUnvendored applies the fixes that import a package which is not vendored
// yet. They come last, since the go command lets no overlay add to a vendor
// folder: they are type-checked against stand-ins, and not analysed again.
func (p *planner) fixUnvendored(ctx context.Context, now state) (state, error) {
	for {
		batch, err := p.nextBatch(ctx, &now, true)
		if err != nil || len(batch) == 0 {
			return now, err
		}
		next, err := p.compiling(ctx, now, batch)
		if err != nil {
			return now, err
		}
		if len(next.fixed) == len(now.fixed)+len(batch) {
			next.Findings = slices.DeleteFunc(slices.Clone(now.Findings), func(f finding.Finding) bool {
				return slices.ContainsFunc(batch, func(fixed finding.Finding) bool { return fixed.Fix == f.Fix })
			})
			return next, nil
		}
		// Only the fixes that do not compile are to be left out.
		for _, f := range batch {
			if _, err := p.compiling(ctx, now, []finding.Finding{f}); err != nil {
				return now, err
			}
		}
		if len(p.choose(now, true)) == len(batch) {
			return now, nil
		}
	}
}

// withStandIns points the imports that are not vendored at packages of the
// overlay itself, and returns notes that say to vendor the real ones.
func withStandIns(files map[string][]byte) (overlay map[string][]byte, notes []string) {
	overlay = maps.Clone(files)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, missing := range unvendored(name, string(files[name])) {
			module, folder := fix.FindModule(filepath.Dir(name)), path.Join("conflictlintstandin", path.Base(missing))
			overlay[filepath.Join(module.Dir, folder, "standin.go")] = []byte(optional[missing])
			overlay[name] = bytes.ReplaceAll(overlay[name], []byte(strconv.Quote(missing)), []byte(strconv.Quote(path.Join(module.Path, folder))))
			note := fmt.Sprintf("run `go mod vendor` in %s and check again: the fixes import %s, which is not vendored yet", filepath.Dir(module.Vendor), missing)
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return overlay, notes
}
