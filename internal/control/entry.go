// Package control tells what runs a write, and whether that runs it again: a
// reconciler, a queue worker, an event handler, a command, and the watches that
// bring their work back.
package control

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Kind is a kind of entry point.
type Kind uint8

// The kinds.
const (
	// Open is a function with no visible caller.
	Open Kind = iota
	// Callback is a function that an unknown library runs.
	Callback
	Command
	Goroutine
	HTTP
	EventHandler
	Reconciler
	Worker
)

// Entry is where the work that leads to a write begins.
type Entry struct {
	Kind Kind
	// Top is the outermost frame of that work.
	Top *graph.Frame
	// Periodic is set when a timer outside Top starts the work again.
	Periodic bool

	dequeue graph.Value
}

// Controller reports whether the work is done for a key that can be requeued.
func (e Entry) Controller() bool { return e.Kind == Reconciler || e.Kind == Worker }

// Unseen reports whether the results of Top go to code that cannot be seen.
func (e Entry) Unseen() bool { return e.Kind == Open || e.Kind == Callback }

// Describe names the entry point in a message.
func (e Entry) Describe() string {
	return [...]string{"its callers", "the callback", "the command", "the goroutine", "the HTTP handler", "the event handler", "the reconciler", "the worker"}[e.Kind]
}

// EntryOf finds the entry point of the chain of calls to at.
func EntryOf(at graph.Value) Entry {
	entry := entryOf(at)
	for site := range at.Chain() {
		// What Reconcile asks for is its caller's business, even where that is no controller.
		if fn := site.Frame.Fn; !entry.Controller() && fn.Parent == "" && ir.ShortName(fn.Name) == "Reconcile" && kindOf(site.Frame) == Reconciler {
			return Entry{Kind: Reconciler, Top: site.Frame}
		}
		if entry.Periodic = entry.Periodic || !entry.Controller() && rearms(site.Frame); site.Frame == entry.Top {
			break
		}
	}
	return entry
}

// rearms reports whether a function sets a timer that runs it again.
func rearms(f *graph.Frame) bool {
	for call := range f.Calls() {
		if call.Callee().Name != "AfterFunc" {
			continue
		}
		callbacks := call.Targets()
		if len(callbacks.Recursive) > 0 || slices.ContainsFunc(callbacks.Frames, func(callback *graph.Frame) bool {
			return slices.ContainsFunc(slices.Collect(callback.Calls()), func(inner graph.Value) bool { return len(inner.Targets().Recursive) > 0 })
		}) {
			return true
		}
	}
	return false
}

func entryOf(at graph.Value) Entry {
	serves := false
	for site := range at.Chain() {
		f := site.Frame
		serves = serves || hasParam(f.Fn, kube.AnswersHTTP)
		switch dequeue := f.Dequeues(); {
		case f.Hosted(kube.Pop), dequeue.Valid() && graph.Precedes(dequeue, site):
			// A worker that returns the error leaves the requeue to its caller.
			for dequeue.Valid() && ir.ErrorIndex(f.Fn.Results) >= 0 && f.Parent != nil && f.Host == nil && f.Call().Op() == ir.CallOp && f.Depth > site.Frame.Depth-2 {
				f = f.Parent
			}
			return Entry{Kind: Worker, Top: f, dequeue: dequeue}
		case f.Spawned():
			outer := EntryOf(f.Call())
			if f.Hosted(kube.Timer) || f.Host != nil && f.Host.Style.Retries() {
				return Entry{Kind: Goroutine, Top: f, Periodic: true}
			}
			if outer.Controller() && awaited(f) {
				return outer
			}
			return Entry{Kind: Goroutine, Top: f, Periodic: outer.Periodic || outer.ticks(f.Call())}
		case f.Parent == nil || f.Hosted(kube.Unseen):
			kind := kindOf(f)
			if serves && kind != Reconciler {
				kind = HTTP
			}
			return Entry{Kind: kind, Top: f}
		}
	}
	return Entry{}
}

func hasParam(fn *ir.Func, match func(typeName string) bool) bool {
	return slices.ContainsFunc(fn.Instrs[:fn.Params], func(param ir.Instr) bool { return match(param.Type.Name) })
}

func kindOf(f *graph.Frame) Kind {
	fn, name := f.Fn, ir.ShortName(f.Fn.Name)
	owner := f.Prog.Registration(fn).Instr().Owner
	declared := fn.Parent == ""
	switch {
	case len(fn.Results) == 2 && fn.Results[0].Name == kube.Result && fn.Results[1].Error:
		return Reconciler
	case declared && fn.Recv == "" && (name == "main" || name == "init"), kube.HoldsCommands(owner):
		return Command
	case kube.HoldsHandlers(owner), hasParam(fn, kube.IsEvent), f.Host != nil && kube.IsHandlerLib(f.Call().Callee().Package),
		declared && fn.Recv != "" && (name == "OnAdd" || name == "OnUpdate" || name == "OnDelete"):
		return EventHandler
	case f.Host != nil || !declared || len(f.Prog.Mentions(fn)) > 0:
		return Callback
	}
	return Open
}

// awaited reports whether the function that starts a goroutine goes on to wait for something.
func awaited(goroutine *graph.Frame) bool {
	start := goroutine.Call()
	for ref := range start.Frame.Fn.Instrs {
		at := start.Frame.At(ir.Ref(ref))
		if (at.Op() == ir.Recv || at.Op() == ir.Select || at.Model().Role == kube.Awaits) && graph.Reaches(start, at) {
			return true
		}
	}
	return false
}

// Repeaters returns what encloses at within the entry point, without a worker's loop over its keys.
func (e Entry) Repeaters(at graph.Value) []*graph.Repeater {
	return slices.DeleteFunc(at.Repeaters(), func(r *graph.Repeater) bool {
		return r.At.Frame.Depth < e.Top.Depth || r.Holds(e.dequeue)
	})
}

// ticks reports whether a timer reaches at again and again.
func (e Entry) ticks(at graph.Value) bool {
	return slices.ContainsFunc(e.Repeaters(at), func(r *graph.Repeater) bool {
		return r.Style() == kube.Timer || r.Style() == kube.Poll || r.Loop != nil && !r.Items && r.Waits()
	})
}

// AnswersErrors reports whether an error that Top returns ends a command or a request.
func (e Entry) AnswersErrors() bool {
	return e.Kind == Command || e.Kind == HTTP && hasParam(e.Top.Fn, kube.AnswersHTTP)
}
