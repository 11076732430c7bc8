package objflow

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Sent describes what a write sends.
type Sent struct {
	At graph.Value
	// Object is the written object. For a patch that is built by hand, it is the one that the lock is taken from.
	Object graph.Value
	*Sources
	// Locked is set when the request may carry a resourceVersion.
	Locked bool
	// Version is the object whose resourceVersion is sent, and Taken the instruction that takes it.
	Version, Taken graph.Value
	Patch          Patch
	flow           *Flow
}

// Sent works out what a write sends.
func (fl *Flow) Sent(at graph.Value) *Sent {
	request := at.Request()
	s := &Sent{At: at, Object: at.Operand(int(request.Object)), flow: fl}
	switch request.Verb {
	case kube.Update:
		s.Version, s.Taken, s.Locked = s.Object, at, true
	case kube.CreateOrUpdate:
		s.Locked = true
	case kube.Patch:
		s.readPatch()
	default:
	}
	if !s.Object.Valid() {
		s.Object = s.Version
	}
	s.Sources = &Sources{Open: true}
	if s.Object.Valid() {
		s.Sources = fl.Sources(s.Object, at)
	}
	if request.Verb == kube.Update && (s.Versionless() || s.cleared()) {
		s.Version, s.Taken, s.Locked = graph.Value{}, graph.Value{}, false
	}
	return s
}

// Versionless reports whether the object was built by the code and never given a resourceVersion.
func (s *Sent) Versionless() bool { return s.Built() && !MayGiveVersion(s.Before(s.At), s.At) }

// MayGiveVersion reports whether any of the events can have set a resourceVersion when at runs.
func MayGiveVersion(events []Event, at graph.Value) bool {
	return slices.ContainsFunc(events, func(e Event) bool {
		switch e.Kind {
		case Edited:
			return e.Sets("ResourceVersion") && !e.Clears() || len(e.Path) == 0
		case Written:
			return e.At.Request().Client == kube.Runtime && !failedBefore(e.At, at)
		case Touched:
			return len(e.Path) == 0
		case Overwritten:
			return !e.Value.Valid()
		default:
			return true
		}
	})
}

// failedBefore reports whether at is reached only after request has returned an error.
func failedBefore(request, at graph.Value) bool {
	first, second := graph.Meet(request, at)
	if !first.Valid() {
		return false
	}
	for _, guard := range second.Guards() {
		subject, failed := Tested(guard)
		if failed && slices.ContainsFunc(subject.Origins().Values, func(v graph.Value) bool { return v.Producer() == request || v.Producer() == first }) {
			return true
		}
	}
	return false
}

// Tested returns the error that a guard tests, and whether the guard shows it to be set.
func Tested(guard graph.Guard) (err graph.Value, failed bool) {
	cond := guard.Cond
	switch {
	case cond.Op() == ir.Binary && cond.Arg(0).Type().Error && cond.Arg(1).IsNil():
		return cond.Arg(0), guard.Holds == cond.IsNotEqual()
	case cond.Op() == ir.CallOp && cond.Operand(0).Type().Error:
		return cond.Operand(0), guard.Holds
	}
	return graph.Value{}, false
}

// cleared reports whether the resourceVersion is blanked before the request.
func (s *Sent) cleared() bool {
	events := s.Before(s.At)
	return slices.ContainsFunc(events, func(blank Event) bool {
		everyObject := !slices.ContainsFunc(s.Objects, func(o *Object) bool {
			return !slices.ContainsFunc(o.Events, func(e Event) bool { return e.At == blank.At })
		})
		return blank.Clears() && everyObject && graph.Dominates(blank.At, s.At) &&
			!slices.ContainsFunc(events, func(e Event) bool { return MayGiveVersion([]Event{e}, s.At) && graph.Precedes(blank.At, e.At) })
	})
}

// FromServer reports whether the resourceVersion that is sent was seen in an answer or an event.
func (s *Sent) FromServer(isEvent func(param graph.Value) bool) bool {
	if s.At.Request().Verb == kube.CreateOrUpdate || len(s.VersionReads()) > 0 {
		return true
	}
	found := false
	s.Lineage(s.At, func(object *Object, _ graph.Value) { found = found || object.Birth == Argument && isEvent(object.At) })
	return found
}

// VersionReads is Reads with those of the objects whose resourceVersion is pasted on.
func (s *Sent) VersionReads() []graph.Value {
	reads := s.Reads(s.At)
	for _, paste := range s.Pastes() {
		reads = append(reads, paste.From.Reads(paste.At)...)
	}
	return reads
}

// Paste is the resourceVersion of one object being put on the written one.
type Paste struct {
	At   graph.Value
	From *Sources
}

// Pastes returns the places where the object is given another's resourceVersion.
func (s *Sent) Pastes() []Paste {
	var pastes []Paste
	for _, event := range s.Before(s.At) {
		if !event.Sets("ResourceVersion") || !event.Value.Valid() {
			continue
		}
		for _, origin := range event.Value.Origins().Values {
			if object, path := Place(origin); object.Valid() && path.Top() == "ResourceVersion" {
				pastes = append(pastes, Paste{event.At, s.flow.Sources(object, event.At)})
			}
		}
	}
	return pastes
}

// DryRun reports whether a request asks the server to store nothing.
func DryRun(call graph.Value) bool {
	for operand := range call.Operands() {
		if !strings.HasSuffix(operand.Type().Name, "Options") && !strings.HasSuffix(operand.Type().Elem().Name, "Option") {
			continue
		}
		if operand.Inputs(func(v graph.Value) graph.Step {
			if v.IsConst("All") || v.Op() == ir.Global && v.Instr().Name == kube.DryRunAll {
				return graph.Found
			}
			return graph.Descend
		}) {
			return true
		}
	}
	client := call.Operand(0)
	if call.Request().Verb >= kube.CreateOrUpdate {
		client = call.Operand(1)
	}
	return client.Only().Callee().Name == "NewDryRunClient"
}
