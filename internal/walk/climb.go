package walk

import (
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// walker holds one walk.
type walker struct {
	*Machine
	Scenario
	*Trace
	kind string
	// chain maps each call on the way to the request to the frame that it runs.
	chain map[graph.Value]*graph.Frame
	// site is the call of the chain whose frame is being walked.
	site graph.Value
	// resultHolder is the outermost call that has returned the request's result.
	resultHolder graph.Value
	// detour is the recursive call that is being followed in a loose frame.
	detour graph.Value
	// sent is the version that a successful request has made obsolete.
	sent *Value
	// unread is the object that a failed read has left as it was.
	unread *Value

	initials map[*Value]*Value

	steps, depth int
	// dead is set by an instruction after which the path does not go on.
	dead  bool
	ended map[End]bool
}

// Walk follows the code from the scenario's request.
func (m *Machine) Walk(scenario Scenario) *Trace {
	w := m.newWalker(scenario)
	s := &state{Marks: Marks{Holder: w.Request}}
	for site := range w.Request.Chain() {
		w.steps += 8 * len(site.Frame.Fn.Instrs)
		w.assumeGuards(s, site)
		if site.Frame == w.Top {
			break
		}
		w.chain[site.Frame.Call()] = site.Frame
	}
	if w.Request.Request().Verb != kube.NoVerb {
		w.set(s, w.Request, w.outcome(s))
	}
	exits := w.exec(w.Request.Frame, []path{{s, w.Request.Ref + 1}})
	for f := w.Request.Frame; len(exits) > 0; f = f.Parent {
		var paths []path
		for _, e := range exits {
			w.settle(f, e)
		}
		w.site = f.Call()
		for _, e := range exits {
			paths = append(paths, w.climb(f, e)...)
		}
		if exits = nil; len(paths) > 0 {
			exits = w.exec(f.Parent, paths)
		}
	}
	return w.Trace
}

func (m *Machine) newWalker(scenario Scenario) *walker {
	return &walker{
		Machine: m, Scenario: scenario, kind: scenario.Request.Kind(), site: scenario.Request, resultHolder: scenario.Request,
		Trace: &Trace{Requests: map[graph.Value]bool{}, Circled: map[*graph.Repeater]bool{}, logs: map[graph.Value]bool{}, returns: map[*graph.Frame][][]*Value{}},
		chain: map[graph.Value]*graph.Frame{}, ended: map[End]bool{}, initials: map[*Value]*Value{}, steps: baseSteps,
	}
}

func (w *walker) apiError() *Value {
	return w.make(shape{sort: failure, traits: tracked, n: int64(w.Class), text: kube.StatusError})
}

func (w *walker) assumeGuards(s *state, at graph.Value) {
	const nearest = 32
	guards := at.Guards()
	for _, guard := range guards[:min(len(guards), nearest)] {
		w.assume(s, guard.Cond, guard.Holds)
	}
}

// outcome returns the assumed result of the request, and applies its effect on the object.
func (w *walker) outcome(s *state) *Value {
	request := w.Request.Request()
	object := w.static(w.Request.Operand(int(request.Object)))
	err, result := w.apiError(), w.make(shape{sort: empty, traits: tracked})
	switch {
	case w.Class == kube.Success:
		err, result = w.null, w.make(shape{sort: symbol, traits: late | nonNil, at: w.Request})
		if w.Object.Valid() && request.Client != kube.Runtime {
			w.sent = w.firstVersion(w.static(w.Object))
		}
	case request.Client == kube.Typed:
		result = w.with(result, nonNil)
	case request.Client == kube.Runtime && object.sort == symbol && w.Object.Valid() == request.Verb.Reads() && request.Verb <= kube.Create:
		s.bind(slot{address: w.below(object, unstoredStep, 0)}, w.yes)
		if request.Verb.Reads() {
			w.unread = object
		}
	}
	members := w.Request.Type().Members()
	results := make([]*Value, len(members))
	for i, member := range members {
		switch results[i] = w.unknown; {
		case member.Error:
			results[i] = err
		case member.Object:
			results[i] = result
		}
	}
	return w.results(results)
}

func (w *walker) onChain(f *graph.Frame) bool {
	return f == w.Top || f.Parent != nil && w.chain[f.Call()] == f
}

// climb carries an exit of f into its caller.
func (w *walker) climb(f *graph.Frame, e exit) []path {
	switch {
	case f == w.Top:
		w.finish(f, e)
	case ir.ErrorIndex(f.Fn.Results) < 0 && f.Dequeues().Valid():
		w.end(e.state, End{Stop: Dequeued, At: e.at})
	case f.Deferred():
		return w.afterDeferred(f, e.state)
	case f.Spawned():
		w.leaveGoroutine(f, e)
		return []path{{e.state, f.Site + 1}}
	case f.Host != nil:
		return w.returnToLibrary(f, e)
	default:
		w.set(e.state, f.Call(), w.results(e.results))
		return []path{{e.state, f.Site + 1}}
	}
	return nil
}

func (w *walker) leaveGoroutine(f *graph.Frame, e exit) {
	if e.Has(Assigned) || f.Hosted(kube.Group) && e.carriedBy(e.results).isError() {
		e.Flags |= Kept
	}
}

// afterDeferred goes on from each return statement that may have run a deferred call.
func (w *walker) afterDeferred(f *graph.Frame, s *state) []path {
	var paths []path
	for at := range f.Parent.Instrs(ir.RunDefers) {
		if !f.Parent.Fn.Shape().Reaches(f.Site, at.Ref) {
			continue
		}
		branch := s.clone()
		w.assumeGuards(branch, at)
		for load := f.Parent.At(at.Ref + 1); load.Op() == ir.Load; load.Ref++ {
			if cell := w.static(load.Arg(0)); !branch.covers(cell) {
				w.put(branch, cell, w.refined(branch, w.initial(cell, load.Type(), at)))
			}
		}
		for _, after := range w.runDefers(branch, at, f.Site) {
			paths = append(paths, path{after, at.Ref + 1})
		}
	}
	return paths
}

// finish ends a path that leaves the outermost frame.
func (w *walker) finish(f *graph.Frame, e exit) {
	carried := e.carriedBy(e.results)
	end := End{At: e.at, Error: carried.describe(w.Class)}
	for i, v := range e.results {
		t := f.Fn.Results[i]
		// An error that was set further in is taken to be behind any result but nil.
		end.Failed = end.Failed || t.Error && (v.sort == failure || v.sort != null && e.Has(FailsAnyway))
		if t.Name == kube.Result {
			end.Result = w.requeueOf(e.state, v, t)
		}
		if v.is(signal) {
			end.Signals = true
		}
		if v.sort == murky {
			e.Flags |= Unsure
		}
	}
	if carried.isHollow() && !end.Failed && ir.ErrorIndex(f.Fn.Results) >= 0 {
		harm := Handed
		if carried.sort == blank {
			harm = Refers
		}
		w.use(e.state, e.at, harm, carried)
	}
	if f.Spawned() || f.Host != nil || f.Fn.Parent != "" {
		w.leaveGoroutine(f, e)
	}
	w.end(e.state, end)
}

func (w *walker) requeueOf(s *state, result *Value, t *ir.Type) Requeue {
	if t.Kind == ir.Pointer && result.sort == symbol {
		result = w.content(s, result, t.Elem())
	}
	verdict := NoRequeue
	for _, name := range []string{".Requeue", ".RequeueAfter"} {
		switch v := w.field(result, name); {
		case v.sort == null || v.isConstant() && v.n == 0:
		case v.isConstant() || result.sort == record && (result.text == name || result.tail.text == name):
			return WillRequeue
		default:
			verdict = MayRequeue
		}
	}
	return verdict
}

func (w *walker) die(s *state, at graph.Value, carried *Value) {
	end := End{Stop: Exited, At: at, Error: carried.describe(w.Class)}
	end.Error.Present = end.Error.Present || (s.inBranch(at) || w.lastWords(s, at)) && w.Class != kube.Success
	if end.Error.Present {
		s.noteCause(carried)
		s.Holder = w.site
	}
	w.end(s, end)
}

// lastWords reports whether the block of a fatal call hands the error to an earlier call, as in: log it, then exit.
func (w *walker) lastWords(s *state, fatal graph.Value) bool {
	for at := fatal.Frame.At(fatal.Frame.Fn.Blocks[fatal.Instr().Block].Start); at.Ref < fatal.Ref; at.Ref++ {
		if at.Op() == ir.CallOp && s.carriedBy(w.getAll(s, at, at.Instr().Operands())).isError() {
			return true
		}
	}
	return false
}

func (w *walker) end(s *state, end End) {
	end.Marks = s.Marks
	end.round, end.branch = nil, graph.Value{}
	if !w.ended[end] {
		w.ended[end] = true
		w.Ends = append(w.Ends, end)
	}
}
