package objflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Field is a part of an object.
type Field struct {
	Object graph.Value
	Path   Path
	At     graph.Value
}

// FieldsIn returns the parts of objects that v is computed from. An object that is
// handed to a library function counts as a whole, with an empty path.
func FieldsIn(v graph.Value) []Field {
	var fields []Field
	v.Inputs(func(input graph.Value) graph.Step {
		if input.Type().Error {
			return graph.Skip
		}
		if editor, ok := kube.EditorOf(input.Callee()); ok && editor.Field != "" || input.Callee().Name == "ContainsFinalizer" {
			fields = append(fields, Field{input.Operand(editor.Operand), Path{cmp.Or(editor.Field, "Finalizers")}, input})
			return graph.Skip
		}
		if input.Op() == ir.Elem || input.Op() == ir.Copy || input.Op() == ir.Load && input.Arg(0).Op() == ir.Elem && !input.Type().Object {
			return graph.Descend
		}
		if object, path := Place(input); object.Valid() {
			fields = append(fields, Field{object, path, input})
			return graph.Skip
		}
		return graph.Descend
	})
	return fields
}

// Fetched returns the object that a Get fills or returns.
func (fl *Flow) Fetched(get, at graph.Value) *Sources {
	if request := get.Request(); request.Client == kube.Runtime {
		return fl.Sources(get.Operand(int(request.Object)), at)
	}
	for result := range get.Users() {
		if result.Op() == ir.Extract && result.Instr().Index == 0 {
			return fl.Sources(result, at)
		}
	}
	return &Sources{Open: true}
}

// WithoutVersion returns a literal that may be written without ever having had a resourceVersion, or nil.
func (s *Sent) WithoutVersion() *Object {
	if !s.Built() {
		return nil
	}
	for _, object := range s.Objects {
		one := &Sources{Objects: []*Object{object}}
		if MayGiveVersion(one.Before(s.At), s.At) {
			continue
		}
		t := object.At.Type()
		for len(object.Parents) > 0 {
			object = object.Parents[0]
		}
		if t.Kind == ir.Interface || t.Name == object.At.Type().Name {
			return object
		}
	}
	return nil
}

// Unrenewed reports whether every round of r sends a resourceVersion that was read before the first.
func (s *Sent) Unrenewed(r *graph.Repeater) bool {
	same := !s.Open && !s.Kept && len(s.Reads(s.At)) > 0 && invariant(s.Object, r)
	s.Lineage(s.At, func(object *Object, _ graph.Value) {
		same = same && object.Birth != Unknown && (!r.Holds(object.At) || object.At.Copies()) &&
			!slices.ContainsFunc(object.Events, func(e Event) bool {
				return r.Holds(e.At) && (e.Kind == Overwritten || MayGiveVersion([]Event{e}, s.At))
			})
	})
	return same
}

// invariant reports whether v is the same object, or a copy of it, in every round.
func invariant(v graph.Value, r *graph.Repeater) bool {
	switch v = v.Bare(); {
	case v.Op() == ir.Param && v.Frame != r.At.Frame:
		return len(v.Supplied()) == 1 && invariant(v.Supplied()[0], r)
	case v.Copies():
		return invariant(v.Operand(0), r)
	case v.Op() == ir.Load && v.Arg(0).Cell().Valid():
		stores := graph.Content(v.Arg(0).Cell(), v, true).Stores
		return len(stores) == 1 && (!r.Holds(stores[0]) || invariant(stores[0].Arg(1), r))
	}
	return !r.Holds(v)
}

// SharesContent reports whether an unstructured object is built on a map that other code can change.
func (s *Sent) SharesContent() bool {
	return slices.ContainsFunc(s.Before(s.At), func(e Event) bool { return e.Kind == Touched && e.At.Arg(0).Instr().Owner == kube.Unstructured })
}

// Renamed reports whether a copy is given another name, so that it stands for another object.
func (s *Sent) Renamed() bool {
	reads := s.Reads(s.At)
	return slices.ContainsFunc(s.Before(s.At), func(e Event) bool {
		return (e.Sets("Name") || e.Sets("Namespace")) &&
			slices.ContainsFunc(reads, func(read graph.Value) bool { return graph.Precedes(read, e.At) })
	})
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
