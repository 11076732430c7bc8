package walk

import (
	"slices"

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

// Accepts reports whether the predicate that a call runs is true of an API error, and whether that is known.
func (m *Machine) Accepts(call graph.Value, class kube.Class) (accepts, known bool) {
	w := m.newWalker(Scenario{Request: call, Class: class})
	s := &state{Marks: Marks{Holder: call}}
	for operand := range call.Operands() {
		if operand.Type().Error {
			w.set(s, operand, w.apiError())
		}
	}
	outcomes := w.call(s, call)
	known = len(outcomes) > 0 && !w.Exhausted
	for _, o := range outcomes {
		known = known && o.result.sort == boolean && !o.Has(Unsure)
		accepts = accepts || o.result.n == 1
	}
	return accepts, known
}

// Retries is Accepts for the predicate that a library's retry is given.
func (m *Machine) Retries(call graph.Value, class kube.Class) (accepts, known bool) {
	w := m.newWalker(Scenario{Request: call, Class: class})
	verdict := w.ask(&state{Marks: Marks{Holder: call}}, call, graph.RetryFilter(call), w.apiError())
	return verdict.n == 1, verdict.sort == boolean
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

// returnFromBranch looks at an error that is returned because of the failure, but is not its error.
func (w *walker) returnFromBranch(s *state, at graph.Value, results []*Value) {
	i := ir.ErrorIndex(at.Frame.Fn.Results)
	if i < 0 || w.Class == kube.Success || s.round != nil {
		return
	}
	operand := returned(at, i)
	switch v := results[i]; {
	case v.sort == failure && !v.is(tracked):
		results[i] = w.standIn(operand, v)
	case v.sort == failure || !operand.Valid() || operand.Op() == ir.Const || s.Has(SingledOut):
	case w.predates(operand), !s.Has(Logged) && v.sort == null && !w.consumes(operand):
		s.Flags |= StoodIn
	}
}

// returned gives the expression that a return statement names, looking through a named result.
func returned(ret graph.Value, i int) graph.Value {
	operand := ret.Arg(i)
	if operand.Op() != ir.Load || operand.Arg(0).Op() != ir.Alloc || len(ret.Frame.Fn.Shape().Defers) == 0 {
		return operand
	}
	start := ret.Frame.Fn.Blocks[ret.Instr().Block].Start
	for at := operand; at.Ref >= start; at.Ref-- {
		if at.Op() == ir.Store && at.Arg(0) == operand.Arg(0) {
			return at.Arg(1)
		}
	}
	return graph.Value{}
}

// predates reports whether v is an error from before the request, wrapped or not.
func (w *walker) predates(v graph.Value) bool {
	for v.Wrapped().Valid() {
		v = v.Wrapped()
	}
	origins := v.Origins()
	return !origins.Open && len(origins.Values) > 0 && !slices.ContainsFunc(origins.Values, func(origin graph.Value) bool {
		return origin.Op() == ir.Param || !origin.IsNil() && !graph.Precedes(origin, w.Request)
	}) && slices.ContainsFunc(origins.Values, func(origin graph.Value) bool { return !origin.IsNil() })
}

// consumes reports whether v is the result of a call that is given an error.
func (w *walker) consumes(v graph.Value) bool {
	call := v.Producer()
	if !call.Valid() {
		return false
	}
	for operand := range call.Operands() {
		if operand.Type().Error {
			return true
		}
	}
	return false
}

// signalReach is how many callers above the last sight of the error a result may still tell of it.
const signalReach = 2

// settle works out what the caller of a frame of the chain learns from its results.
func (w *walker) settle(f *graph.Frame, e exit) {
	if w.Class == kube.Success {
		w.returns[f] = append(w.returns[f], e.results)
	}
	carried := e.carriedBy(e.results)
	failed := carried.isError()
	if failed {
		e.noteCause(carried)
	}
	if failed && f.Parent != nil {
		e.Holder = f.Call()
		e.Flags &^= Examined | StoodIn | Assigned | Announced | justGaveUp
	}
	if i := ir.ErrorIndex(f.Fn.Results); e.GaveUp != nil && e.Holder.Frame.Under(f) && e.GaveUp.At.Frame.Under(f) && !failed &&
		(i < 0 || e.results[i].sort != failure) && !e.Has(shrugSettled) {
		e.Flags |= Shrugged
	}
	if i := ir.ErrorIndex(f.Fn.Results); !failed && f == e.Holder.Frame && i >= 0 && e.results[i].sort == failure {
		e.Flags |= FailsAnyway
	}
	if e.GaveUp != nil && !failed {
		e.Flags |= shrugSettled
	}
	for i, v := range e.results {
		t := f.Fn.Results[i]
		switch {
		case failed && v.sort == null && t.Object && w.Request.Type().Kind == ir.Tuple:
			e.results[i] = w.make(shape{sort: empty, traits: tracked})
		case !failed && v.isConstant() && !t.Error && t.Name != kube.Result && f.Depth >= e.Holder.Frame.Depth-signalReach && w.distinct(f, i, v):
			e.results[i] = w.with(v, decided|signal)
		case !failed && v.is(decided) && (v.sort == list || v.sort == positive):
			e.results[i] = w.with(v, signal)
		case v.isConstant():
			e.results[i] = w.without(v, decided|signal|tracked)
		}
		if v = e.results[i]; f.Parent != nil && t.Object && (v.sort == empty || v.at == w.Request) {
			w.resultHolder = f.Call()
		}
		if !t.Error && e.GaveUp != nil && e.GaveUp.At.Frame == f {
			e.Flags |= FellThrough
		}
	}
}

// distinct reports whether no successful request makes f return v as its result i.
func (w *walker) distinct(f *graph.Frame, i int, v *Value) bool {
	if w.Class == kube.Success || w.Success == nil {
		return false
	}
	success, plain := w.Success(f), w.without(v, decided|signal|tracked)
	errorIndex, seen := ir.ErrorIndex(f.Fn.Results), false
	for _, results := range success.returns[f] {
		if errorIndex >= 0 && results[errorIndex].sort == failure {
			continue
		}
		other := w.without(results[i], decided|signal|tracked)
		if other == plain || !other.isConstant() && (v.sort != null || !other.isNonNil()) {
			return false
		}
		seen = true
	}
	return seen && !success.Exhausted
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
		end.Failed = end.Failed || t.Error && v.sort == failure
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
	end.Error.Present = end.Error.Present || s.inBranch(at) && w.Class != kube.Success
	if end.Error.Present {
		s.noteCause(carried)
		s.Holder = w.site
	}
	w.end(s, end)
}

func (w *walker) end(s *state, end End) {
	end.Marks = s.Marks
	end.round, end.branch = nil, graph.Value{}
	if !w.ended[end] {
		w.ended[end] = true
		w.Ends = append(w.Ends, end)
	}
}
