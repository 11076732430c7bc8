// Package errflow works out the fate of a write's error, class by class.
//
// It is the engine as the rules see it. A Write is one client call reached by one
// chain of calls, with what it sends, what runs it, and what each kind of failure
// leads to. Everything is computed when a rule first asks.
package errflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/walk"
)

// Analysis holds the requests of one program.
type Analysis struct {
	Prog    *graph.Program
	Objects *objflow.Flow
	// Writes and Gets are the requests in every frame that leads to a write.
	Writes, Gets []*Write

	machine *walk.Machine
	watches *control.Watches
	bySite  map[ir.Site][]*Write
	byTop   map[*graph.Frame][]*Write
	byValue map[graph.Value]*Write
}

// New finds the requests of prog.
func New(prog *graph.Program) *Analysis {
	a := &Analysis{
		Prog: prog, Objects: objflow.New(), machine: walk.NewMachine(prog), watches: control.NewWatches(prog),
		bySite: map[ir.Site][]*Write{}, byTop: map[*graph.Frame][]*Write{}, byValue: map[graph.Value]*Write{},
	}
	for _, call := range prog.Requests() {
		a.add(call)
	}
	return a
}

func (a *Analysis) add(call graph.Value) {
	switch verb := call.Request().Verb; {
	case a.byValue[call] != nil:
	case verb == kube.Get:
		a.Gets = append(a.Gets, a.At(call))
	case verb.Writes() && kube.Stored(call.Kind()) && !objflow.DryRun(call):
		w := a.At(call)
		a.Writes = append(a.Writes, w)
		a.bySite[call.Site()] = append(a.bySite[call.Site()], w)
		a.byTop[w.Entry.Top] = append(a.byTop[w.Entry.Top], w)
	}
}

// At returns the Write for a request, which may also be a read.
func (a *Analysis) At(call graph.Value) *Write {
	w := a.byValue[call]
	if w == nil {
		w = &Write{Analysis: a, At: call, Request: call.Request(), Kind: call.Kind(), Entry: control.EntryOf(call)}
		w.Repeaters = w.Entry.Repeaters(call)
		a.byValue[call] = w
	}
	return w
}

// Write is a request as one chain of calls reaches it.
type Write struct {
	Analysis *Analysis
	At       graph.Value
	kube.Request
	// Kind is the type of the object, or "" if it is not known.
	Kind      string
	Entry     control.Entry
	Repeaters []*graph.Repeater

	sent       *objflow.Sent
	success    *walk.Trace
	successTop *graph.Frame
	outcomes   [kube.OtherClass]*Outcome
}

// Name names the request in the user's identifiers.
func (w *Write) Name() string { return NameOf(w.At) }

// NameOf names a request in the user's identifiers.
func NameOf(request graph.Value) string {
	call := request.Instr().Call
	switch {
	case call.Request.Client != kube.Runtime && call.Label != call.Callee.Name:
		return call.Label
	case call.Subject != "":
		return call.Label + "(" + call.Subject + ")"
	case kube.Known(request.Kind()):
		return ir.ShortName(request.Kind()) + " " + call.Label
	}
	return call.Label
}

// Sent returns what the write sends.
func (w *Write) Sent() *objflow.Sent {
	if w.sent == nil {
		w.sent = w.Analysis.Objects.Sent(w.At)
	}
	return w.sent
}

// Locked reports whether the write can meet a Conflict over its resourceVersion.
func (w *Write) Locked() bool { return w.Sent().Locked }

// Creates reports whether the write can meet AlreadyExists.
func (w *Write) Creates() bool { return w.Verb == kube.Create || w.Verb >= kube.CreateOrUpdate }

// Classes returns the 409s that the write meets in the ordinary course.
func (w *Write) Classes() []kube.Class {
	var classes []kube.Class
	if w.Locked() {
		classes = append(classes, kube.Conflict)
	}
	if w.Creates() && w.Sent().Naming() != objflow.Unique {
		classes = append(classes, kube.AlreadyExists)
	}
	return classes
}

// Peers returns the same call under every chain of calls, w included.
func (w *Write) Peers() []*Write { return w.Analysis.bySite[w.At.Site()] }

// Siblings returns the writes of the same entry point, w included.
func (w *Write) Siblings() []*Write { return w.Analysis.byTop[w.Entry.Top] }

// Healing tells whether a watch or a resync runs the write again after a Conflict.
func (w *Write) Healing() control.Healing {
	healing := w.Analysis.watches.Healing(w.Entry, w.At, w.Kind)
	if healing.Verdict <= control.Unhealed && w.Entry.Kind == control.Reconciler {
		for _, end := range w.On(kube.Conflict).Ends {
			if end.Resync.Valid() && end.Result != walk.NoRequeue {
				return control.Healing{Verdict: control.Undecided, At: end.Resync, Reason: "a setting decides whether this brings the work back"}
			}
		}
	}
	return healing
}

// FromServer reports whether the version that the write sends was read, or came with an event.
func (w *Write) FromServer() bool {
	return w.Sent().FromServer(func(param graph.Value) bool {
		return w.Entry.Kind == control.EventHandler && param.Frame == w.Entry.Top
	})
}

// Anchor returns the innermost call of the chain whose function does more with
// the object than pass it on. That is where a user looks for the write.
func (w *Write) Anchor() graph.Value {
	at, object := w.At, w.Sent().Object
	for at.Frame != w.Entry.Top && at.Frame.Host == nil && at.Frame.Fn.Parent == "" && object.Valid() {
		param := object.Bare()
		if param.Op() == ir.Load && len(param.Arg(0).StoresTo()) == 1 {
			param = param.Arg(0).StoresTo()[0].Arg(1)
		}
		if param.Op() != ir.Param || len(param.Supplied()) != 1 || w.worksIn(at.Frame) {
			break
		}
		at, object = at.Frame.Call(), param.Supplied()[0]
	}
	return at
}

func (w *Write) worksIn(f *graph.Frame) bool {
	for call := range f.Calls() {
		if call.Request().Verb != kube.NoVerb && call != w.At {
			return true
		}
	}
	return slices.ContainsFunc(w.Sent().Before(w.At), func(e objflow.Event) bool { return e.Changes() && e.At.Frame == f })
}
