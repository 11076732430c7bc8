package control

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Verdict says whether work whose write met a Conflict comes again by itself.
type Verdict uint8

// The verdicts.
const (
	// NoSetup means that no watch of the entry point is visible.
	NoSetup Verdict = iota
	// Unhealed means that the watches are visible and none brings the work back.
	Unhealed
	// Undecided means that it depends on something that cannot be seen.
	Undecided
	// Resynced means that a resync or a periodic source brings it back.
	Resynced
	// Healed means that the rival's write does.
	Healed
)

// Healing is a Verdict with its evidence.
type Healing struct {
	Verdict Verdict
	At      graph.Value
	Reason  string
}

// watch is one source of events for an entry point.
type watch struct {
	at     graph.Value
	wiring kube.Wiring
	kind   string
	sieve  sieve
	// resync is Resynced, Undecided or Unhealed.
	resync Verdict
}

// Watches finds the watches of entry points. It is not safe for concurrent use.
type Watches struct {
	prog  *graph.Program
	calls map[*ir.Package][]graph.Value
	found map[setupKey][]watch
}

type setupKey struct {
	top   *ir.Func
	owner string
}

// NewWatches returns the watches of a program.
func NewWatches(prog *graph.Program) *Watches {
	return &Watches{prog: prog, calls: map[*ir.Package][]graph.Value{}, found: map[setupKey][]watch{}}
}

// Healing judges a write of the given kind at at.
func (ws *Watches) Healing(entry Entry, at graph.Value, kind string) Healing {
	if entry.Periodic {
		return Healing{Verdict: Resynced}
	}
	if entry.Kind == Callback || entry.Top.Hosted(kube.Pop) {
		return Healing{Verdict: Undecided}
	}
	if entry.Kind == Goroutine && entry.Top.Spawned() {
		// The controller that started it runs again, and may well start another.
		if outer := EntryOf(entry.Top.Call()); outer.Controller() {
			if healing := ws.Healing(outer, entry.Top.Call(), kind); healing.Verdict == Healed {
				return Healing{Verdict: Undecided, At: healing.At, Reason: healing.Reason}
			}
		}
	}
	watches := ws.of(entry, at)
	if len(watches) == 0 {
		return Healing{}
	}
	same := func(w watch) bool { return kube.SameKind(w.kind, kind) }
	// Where a controller owns objects of its own kind, a write of that kind is taken to be of the one it reconciles.
	primary := slices.ContainsFunc(watches, func(w watch) bool { return w.wiring == kube.Primary && same(w) })
	best := Healing{Verdict: Unhealed, At: watches[0].at, Reason: "no watch here is on " + ir.ShortName(kind)}
	for _, w := range watches {
		verdict := Unhealed
		switch {
		case !same(w) || primary && w.wiring == kube.Owned:
		case w.sieve.passes <= kube.PassesChanges:
			verdict = Healed
		case w.sieve.passes == kube.UnknownSieve:
			verdict = Undecided
		case best.Verdict == Unhealed:
			best.At, best.Reason = w.sieve.at, w.sieve.name+" filters out the event that would bring the work back"
		}
		if w.sieve.passes == kube.PassesAll || w.sieve.passes == kube.UnknownSieve {
			verdict = max(verdict, w.resync)
		}
		if verdict > best.Verdict {
			best = Healing{Verdict: verdict, At: w.at, Reason: "this watch may bring the work back"}
		}
	}
	return best
}

func (ws *Watches) of(entry Entry, at graph.Value) []watch {
	owners := ownersOf(entry, at)
	key := setupKey{top: entry.Top.Fn}
	if len(owners) > 0 {
		key.owner = owners[len(owners)-1]
	}
	watches, ok := ws.found[key]
	if ok {
		return watches
	}
	var calls []graph.Value
	for _, name := range append([]string{ws.prog.Home.Path + ".", entry.Top.Fn.ID}, owners...) {
		for _, call := range ws.wiring(ws.prog.PackageOf(name)) {
			if !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
		}
	}
	switch entry.Kind {
	case Reconciler:
		watches = ws.builderWatches(calls, owners)
	case Worker:
		watches = informerWatches(calls, feeds(owners))
	case EventHandler:
		watches = append(informerWatches(calls, runs(at, entry.Top)), handlerWatches(entry, at)...)
	default:
	}
	ws.found[key] = watches
	return watches
}

// ownersOf returns the types whose methods do the entry point's work, outermost first.
func ownersOf(entry Entry, at graph.Value) []string {
	var owners []string
	for site := range at.Chain() {
		fn := site.Frame.Fn
		reconciles := len(fn.Results) == 2 && fn.Results[0].Name == kube.Result && ir.ShortName(fn.Name) == "Reconcile"
		near := site.Frame.Depth-entry.Top.Depth <= 3 && (entry.Kind == Worker || site.Frame == entry.Top)
		if fn.Recv != "" && (near || reconciles) && !slices.Contains(owners, fn.Recv) {
			owners = append(owners, fn.Recv)
		}
		if site.Frame == entry.Top {
			break
		}
	}
	slices.Reverse(owners)
	if entry.Kind == Worker && len(owners) > 0 && entry.Top.Fn.Package == entry.Top.Prog.Home.Path {
		return slices.DeleteFunc(owners, func(owner string) bool { return entry.Top.Prog.PackageOf(owner) != entry.Top.Prog.Home })
	}
	return owners
}

// wiring returns the calls of a package that set controllers up.
func (ws *Watches) wiring(pkg *ir.Package) []graph.Value {
	calls, ok := ws.calls[pkg]
	if ok || pkg == nil {
		return calls
	}
	for _, fn := range pkg.Funcs {
		for i := range fn.Instrs {
			if call := fn.Instrs[i].Call; call != nil && kube.WiringOf(call.Callee) != kube.NoWiring && ws.prog.Sees(fn) {
				calls = append(calls, ws.prog.Loose(fn).At(ir.Ref(i)))
			}
		}
	}
	ws.calls[pkg] = calls
	return calls
}

// mentionsOwner reports whether one of the types is among what v is made of.
func mentionsOwner(v graph.Value, owners []string) bool {
	return v.Inputs(func(input graph.Value) graph.Step {
		switch t := input.Type(); {
		case slices.Contains(owners, t.Name):
			return graph.Found
		case t.Object || t.Kind == ir.String || t.Kind == ir.Int || t.Name == "context.Context":
			return graph.Skip
		}
		return graph.Descend
	})
}
