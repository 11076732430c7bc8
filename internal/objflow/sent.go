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

// Patch describes the body of a Patch request.
type Patch struct {
	Form kube.PatchForm
	// Type is the media type of a raw patch.
	Type string
	// Base is the object that a MergeFrom compares with, and Maker that call.
	Base, Maker graph.Value
	// Body is the bytes of a raw patch.
	Body graph.Value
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

func (s *Sent) readPatch() {
	if s.At.Request().Client != kube.Runtime {
		s.Patch.Form = kube.RawPatch
		s.readRaw(s.At)
		return
	}
	for _, origin := range s.At.Operand(3).Origins().Values {
		symbol := origin.Callee()
		if origin.Op() == ir.Load && origin.Arg(0).Op() == ir.Global {
			symbol = kube.ParseSymbol(origin.Arg(0).Instr().Name)
		}
		switch s.Patch.Form = kube.PatchFormOf(symbol); s.Patch.Form {
		case kube.MergeFrom, kube.StrategicMergeFrom:
			s.Patch.Base, s.Patch.Maker = origin.Operand(0), origin
			if hasLock(origin.Operand(1)) {
				s.Version, s.Taken, s.Locked = s.Patch.Base, origin, true
			} else if s.flow.versionEdited(s.Patch.Base, s.At) {
				s.Version, s.Taken, s.Locked = s.Object, s.At, true
			}
		case kube.RawPatch:
			s.readRaw(origin)
		case kube.WholeObject:
			s.Version, s.Taken, s.Locked = s.Object, s.At, true
		default:
		}
		if s.Locked {
			return
		}
	}
}

// versionEdited reports whether the base of a difference has another resourceVersion, which puts the object's in the patch.
func (fl *Flow) versionEdited(base, at graph.Value) bool {
	return slices.ContainsFunc(fl.Sources(base, at).Before(at), func(e Event) bool { return e.Sets("ResourceVersion") && e.Value.Valid() })
}

func mentions(v graph.Value, text string) bool {
	return v.Inputs(func(input graph.Value) graph.Step {
		if name := input.Instr().Name; input.Op() == ir.Const && (name == text || strings.Contains(name, `"`+text+`"`)) {
			return graph.Found
		}
		return graph.Descend
	})
}

func hasLock(options graph.Value) bool {
	return options.Inputs(func(v graph.Value) graph.Step {
		if v.Type().Name == kube.OptimisticLock {
			return graph.Found
		}
		return graph.Descend
	})
}

// readRaw looks for a resourceVersion in the body that call is given.
func (s *Sent) readRaw(call graph.Value) {
	for operand := range call.Operands() {
		if operand.Type().Name == kube.PatchType {
			s.Patch.Type = operand.Only().Instr().Name
		} else if operand.Type().Kind == ir.Slice && operand.Type().Elem().Kind == ir.Int {
			s.Patch.Body = operand
		}
	}
	if strings.Contains(s.Patch.Type, "apply") {
		s.Patch.Form = kube.ServerSideApply
		return
	}
	s.Locked = s.Patch.Body.Inputs(func(v graph.Value) graph.Step {
		object, path := graph.Value{}, Path(nil)
		if v.Type().Kind == ir.String || v.Type().Name == kube.ObjectMeta && v.Op() == ir.Load {
			object, path = Place(v)
		}
		switch {
		case v.Model().Role == kube.Diffs:
			if slices.ContainsFunc(FieldsIn(v.Operand(0)), func(f Field) bool { return s.flow.versionEdited(f.Object, f.At) }) {
				return graph.Found
			}
			return graph.Skip
		case object.Valid() && (path.Top() == "ResourceVersion" || len(path) == 0):
			if sources := s.flow.Sources(object, s.At); sources.Built() && !MayGiveVersion(sources.Before(s.At), s.At) {
				return graph.Skip
			}
			s.Version, s.Taken = object, v
			// A failed test operation is Invalid, not Conflict.
			if strings.Contains(s.Patch.Type, "json-patch") && mentions(s.Patch.Body, "test") {
				return graph.Skip
			}
			return graph.Found
		case v.Type().Object:
			return graph.Skip
		}
		return graph.Descend
	})
	if !s.Locked {
		s.Version, s.Taken = graph.Value{}, graph.Value{}
	}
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
