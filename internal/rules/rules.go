// Package rules holds what the four passes below it share. A rule asks the engine
// questions about one write and words the answer; package check places the
// finding and settles precedence.
package rules

import (
	"github.com/conflictlint/conflictlint/internal/control"
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
)

// Rule checks one request in one chain of calls.
type Rule struct {
	ID string
	// Write is asked about each write, and Get about each Get on the way to one. Either may be nil.
	Write, Get func(w *errflow.Write) *Fault
	// Program is asked once, for faults that involve no write.
	Program func(a *errflow.Analysis) []*Fault
}

// Fault is a rule's verdict.
type Fault struct {
	Tier    finding.Tier
	Message string
	// At is where the finding should stand. Outside the package being checked, it
	// moves out to the nearest call that is inside.
	At graph.Value
	// Decided is the outermost place that the verdict rests on. The package that
	// reports the fault is the first that can see all from there to the write.
	Decided graph.Value
	// Request is the client call, for a fault that Rule.Program finds.
	Request graph.Value
	// Group makes one finding of the faults of a rule that share it.
	Group finding.Span
	// Also lists other writes whose faults this one explains.
	Also     []graph.Value
	Notes    []finding.Note
	Evidence finding.Evidence
}

// Note adds a place to the evidence that is shown, if there is such a place.
func (f *Fault) Note(at graph.Value, message string) *Fault { return f.NoteSpan(at.Span(), message) }

// NoteSpan is Note for a span.
func (f *Fault) NoteSpan(span finding.Span, message string) *Fault {
	if span.Valid() && message != "" {
		f.Notes = append(f.Notes, finding.Note{Span: span, Message: message})
	}
	return f
}

// DefaultIf returns the default tier if the code shows the failure, and otherwise the strict one.
func DefaultIf(shown bool) finding.Tier {
	if shown {
		return finding.Default
	}
	return finding.Strict
}

// Outer returns whichever of the places runs in the outermost frame.
func Outer(places ...graph.Value) graph.Value {
	var outer graph.Value
	for _, place := range places {
		if place.Valid() && (!outer.Valid() || place.Frame.Depth < outer.Frame.Depth) {
			outer = place
		}
	}
	return outer
}

// Joint returns the call on the way to the write in the innermost frame that also leads to other.
func Joint(w *errflow.Write, other graph.Value) graph.Value {
	if site, _ := graph.Meet(w.At, other); site.Valid() {
		return site
	}
	return w.At
}

// Within returns the write's anchor, unless that lies outside the frame of limit.
func Within(w *errflow.Write, limit graph.Value) graph.Value {
	if anchor := w.Anchor(); anchor.Frame.Depth >= limit.Frame.Depth {
		return anchor
	}
	return w.At.In(limit.Frame)
}

// Top returns the call on the way to the write in its entry point.
func Top(w *errflow.Write) graph.Value { return w.At.In(w.Entry.Top) }

// AlsoControlled reports whether a reconciler or worker runs the same call by another way.
func AlsoControlled(w *errflow.Write, call graph.Value) bool {
	return w.Entry.Kind == control.Open && AnyPeer(w, call, func(peer *errflow.Write) bool { return peer.Entry.Controller() })
}

// AnyPeer reports whether match holds for another chain that reaches the write through the same call.
func AnyPeer(w *errflow.Write, call graph.Value, match func(peer *errflow.Write) bool) bool {
	for _, peer := range w.Peers() {
		for site := range peer.At.Chain() {
			if peer != w && site.Site() == call.Site() && match(peer) {
				return true
			}
		}
	}
	return false
}
