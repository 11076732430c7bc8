package objflow

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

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

// ReplacedLists returns the lists from a read that a patch replaces as a whole.
func (s *Sent) ReplacedLists() []Event {
	switch patch := s.Patch; {
	case s.At.Request().Verb == kube.CreateOrPatch:
		var lists []Event
		for _, object := range s.Objects {
			lists = append(lists, object.Events...)
		}
		return slices.DeleteFunc(lists, func(e Event) bool { return !e.List || len(e.Path) == 0 || e.At.In(s.At.Frame) != s.At })
	case patch.Base.Valid():
		if len(s.Reads(s.At)) == 0 && s.Built() {
			return nil
		}
		return slices.DeleteFunc(s.Before(s.At), func(e Event) bool {
			return !e.List || len(e.Path) == 0 || e.MergeKey && patch.Form == kube.StrategicMergeFrom ||
				(e.Path.Top() == "Status") != s.At.Request().Status || !s.differs(e)
		})
	case patch.Form == kube.RawPatch && strings.Contains(patch.Type, "merge-patch"):
		strategic := strings.Contains(patch.Type, "strategic")
		return append(s.listsInBody(strategic), s.listsInDiff(strategic)...)
	}
	return nil
}

// differs reports whether an edit is in the object but not in the patch's base.
func (s *Sent) differs(edit Event) bool {
	return !slices.ContainsFunc(s.flow.Sources(s.Patch.Base, s.At).Before(s.At), func(e Event) bool {
		return e.At == edit.At && graph.Precedes(e.At, s.Patch.Base.Only())
	})
}

func (s *Sent) listsInBody(strategic bool) []Event {
	var lists []Event
	for _, field := range FieldsIn(s.Patch.Body) {
		merged := field.At.Arg(0).Instr().Flags&ir.MergeKey != 0 || field.At.Op() == ir.CallOp
		if t := field.At.Type(); t.Kind != ir.Slice || t.Elem().Kind == ir.Int || len(field.Path) == 0 || strategic && merged || !wholeList(field.At) {
			continue
		}
		if sources := s.flow.Sources(field.Object, s.At); len(sources.Reads(s.At)) > 0 && kube.SameKind(field.Object.ObjectKind(), s.At.Kind()) {
			lists = append(lists, Event{Kind: Edited, At: field.At, Path: field.Path, List: true})
		}
	}
	return lists
}

// listsInDiff handles a body that is the difference between two encoded objects.
func (s *Sent) listsInDiff(strategic bool) []Event {
	var lists []Event
	s.Patch.Body.Inputs(func(diff graph.Value) graph.Step {
		if diff.Model().Role != kube.Diffs {
			return graph.Descend
		}
		for _, field := range FieldsIn(diff.Operand(1)) {
			sources := s.flow.Sources(field.Object, field.At)
			for _, e := range sources.Before(field.At) {
				if len(field.Path) == 0 && e.List && len(e.Path) > 0 && (!strategic || !e.MergeKey) && len(sources.Reads(field.At)) > 0 {
					lists = append(lists, e)
				}
			}
		}
		return graph.Found
	})
	return lists
}

func appended(element graph.Value) bool {
	for user := range element.Users() {
		if user.Op() == ir.Load && appended(user) || user.Op() == ir.List && user.Type().Elem() == element.Type() {
			return true
		}
	}
	return false
}

// wholeList tells a list that is passed on, or filtered, from one that is only searched or measured.
func wholeList(list graph.Value) bool {
	for user := range list.Users() {
		if user.Op() != ir.Elem && !user.Builtin("len") || user.Op() == ir.Elem && appended(user) {
			return true
		}
	}
	return false
}
