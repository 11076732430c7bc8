package driver

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// each runs one stage. No unit waits for another, so the largest go first and
// the last to finish are small.
func (r *run) each(ctx context.Context, stage string, units []*unit, work func(context.Context, *unit)) {
	if len(units) == 0 {
		return
	}
	r.progress.begin(stage, len(units))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, u := range slices.SortedStableFunc(slices.Values(units), func(a, b *unit) int { return cmp.Compare(len(b.Files), len(a.Files)) }) {
		group.Go(func() error {
			if ctx.Err() == nil {
				guard(ctx, stage, u, work)
				r.progress.step()
			}
			return nil
		})
	}
	_ = group.Wait() // no call returns an error
}

type progress struct {
	mu     sync.Mutex
	report func(Progress)
	state  Progress
}

func (p *progress) begin(stage string, total int) {
	p.update(func() { p.state = Progress{Stage: stage, Total: total} })
}

func (p *progress) step() { p.update(func() { p.state.Done++ }) }

func (p *progress) stop() { p.update(func() { p.report = nil }) }

func (p *progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if change(); p.report != nil {
		p.report(p.state)
	}
}
