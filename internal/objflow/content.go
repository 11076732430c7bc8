package objflow

import (
	"cmp"
	"slices"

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
