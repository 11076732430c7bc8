// Package objflow tells where a written object and its resourceVersion came from,
// and what was done to it on the way.
//
// It works backwards from a request to the object's origins, and lists the events
// of each origin with the place where they happen, so that a rule can ask in which
// order they may come. What depends on the path taken is left to package walk.
package objflow

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Birth says how an object came to be.
type Birth uint8

// The births.
const (
	Unknown Birth = iota
	// Literal is an object that the code builds.
	Literal
	// Answer is the result of Object.Request, or an item of it.
	Answer
	// Clone is a copy of Object.Parents.
	Clone
	// Argument comes from a caller that cannot be seen.
	Argument
)

// Object is one object in memory, as one request sees it.
type Object struct {
	At      graph.Value
	Birth   Birth
	Request graph.Value
	Parents []*Object
	Events  []Event
}

// Sources are the objects that a value may be.
type Sources struct {
	Objects []*Object
	// Open is set when there may be others, and Kept when one was held in a field or global.
	Open, Kept bool

	count int
}

// Flow answers for one program. It is not safe for concurrent use.
type Flow struct {
	scans map[*graph.Frame]*scan
}

// New returns an empty Flow.
func New() *Flow { return &Flow{scans: map[*graph.Frame]*scan{}} }

// Sources returns the objects that v may be, with the events that can concern its use at at.
func (fl *Flow) Sources(v, at graph.Value) *Sources {
	sources := &Sources{}
	sources.Objects = fl.resolve(v, at, sources, 0)
	return sources
}

func (fl *Flow) resolve(v, at graph.Value, sources *Sources, depth int) []*Object {
	const maxCopies, mostObjects = 7, 24
	origins := v.Origins()
	sources.Open = sources.Open || origins.Open || depth > maxCopies || len(origins.Values) > mostObjects
	sources.Kept = sources.Kept || origins.Kept
	if depth > maxCopies || len(origins.Values) > mostObjects {
		return nil
	}
	var objects []*Object
	for _, origin := range origins.Values {
		const mostInAll = 64
		if sources.count++; sources.count > mostInAll {
			sources.Open = true
			break
		}
		if origin.IsNil() {
			continue
		}
		object := &Object{At: origin, Events: fl.events(origin, at, sources.Kept)}
		for _, parent := range parentsOf(object) {
			object.Birth, object.Parents = Clone, append(object.Parents, fl.resolve(parent, at, sources, depth+1)...)
			if slices.ContainsFunc(object.Parents, func(p *Object) bool { return p.filledByHand(origin) }) {
				object.Birth, object.Parents = Unknown, nil
				break
			}
		}
		objects = append(objects, object)
	}
	return objects
}

// filledByHand reports whether the object is a list or a struct into which the code has put member.
func (o *Object) filledByHand(member graph.Value) bool {
	holds := o.At.Type().Name != member.Type().Name && member.Type().Kind != ir.Interface && member.Type().Object
	return holds && o.Birth == Literal && !slices.ContainsFunc(o.Events, func(e Event) bool { return e.Kind == Fetched })
}

// parentsOf is parentOf that also sees into the slices and maps that the code fills.
func parentsOf(object *Object) []graph.Value {
	if object.At.Builtin("append") || object.At.Op() == ir.Make || object.At.Op() == ir.List {
		members, _ := graph.Elements(object.At)
		return members[:min(len(members), 4)]
	}
	if parent := parentOf(object); parent.Valid() {
		return []graph.Value{parent}
	}
	return nil
}

// parentOf sets the object's birth, or returns what it is a copy or a part of.
func parentOf(object *Object) graph.Value {
	origin := object.At
	for _, event := range object.Events {
		if event.Kind == Overwritten && event.Value.Valid() {
			return event.Value
		}
	}
	switch call := origin.Producer(); {
	case origin.Op() == ir.Alloc:
		object.Birth = Literal
	case origin.Op() == ir.Param:
		object.Birth = Argument
	case call.Valid() && call.Copies():
		return call.Operand(0)
	case call.Valid() && call.Request().Verb != kube.NoVerb:
		object.Birth, object.Request = Answer, call
	case call.Valid():
	default:
		return holderOf(origin)
	}
	return graph.Value{}
}

// holderOf returns the list, event or pointer from which an object was taken.
func holderOf(v graph.Value) graph.Value {
	start := v
	for {
		switch v.Op() {
		case ir.Load, ir.Elem, ir.Field, ir.FieldAddr, ir.Next, ir.Copy:
		case ir.Extract:
			if v.Producer().Valid() {
				return v
			}
		default:
			if v == start || v.Op() == ir.Global {
				return graph.Value{}
			}
			if v.Op() == ir.Alloc && !v.Type().Object {
				return onlyStored(v)
			}
			return v
		}
		if v = v.Arg(0); v.Type().Object || v.Type().Kind == ir.Slice && v.Type().Elem().Kind == ir.Pointer {
			return v
		}
	}
}

func onlyStored(cell graph.Value) graph.Value {
	if stores := cell.StoresTo(); len(stores) == 1 {
		return stores[0].Arg(1)
	}
	return graph.Value{}
}

// Lineage yields each object and those that it was copied from, with the point up to which its events count.
func (s *Sources) Lineage(at graph.Value, visit func(object *Object, until graph.Value)) {
	var descend func(objects []*Object, until graph.Value)
	descend = func(objects []*Object, until graph.Value) {
		for _, object := range objects {
			visit(object, until)
			copied := object.At
			if i := slices.IndexFunc(object.Events, func(e Event) bool { return e.Kind == Overwritten }); i >= 0 {
				copied = object.Events[i].At
			}
			descend(object.Parents, copied)
		}
	}
	descend(s.Objects, at)
}

// Before returns the events that can have happened to the object, or to those it
// was copied from, when at runs.
func (s *Sources) Before(at graph.Value) []Event {
	var events []Event
	s.Lineage(at, func(object *Object, until graph.Value) {
		for _, event := range object.Events {
			if event.At != until && mayPrecede(event.At, until) && !object.remadeBetween(event.At, until) {
				events = append(events, event)
			}
		}
	})
	return events
}

func mayPrecede(a, b graph.Value) bool {
	if x, _ := graph.Meet(a, b); !x.Valid() {
		return true
	}
	return graph.Reaches(a, b) || Repeated(a, b)
}

// remadeBetween reports whether the way from a to b leads round a loop that makes the object anew.
func (o *Object) remadeBetween(a, b graph.Value) bool {
	from, to := graph.Meet(a, b)
	if !from.Valid() || len(from.Frame.Fn.Shape().Loops) == 0 || graph.Precedes(a, b) || Repeated(a, b) {
		return false
	}
	birth := o.At.In(from.Frame)
	return birth.Valid() && birth.Instr().Block >= 0 && graph.Dominates(birth, to) && !slices.ContainsFunc(from.Frame.Fn.Shape().Loops, func(loop *ir.Loop) bool {
		return loop.Blocks.Has(from.Instr().Block) && loop.Blocks.Has(to.Instr().Block) && !loop.Blocks.Has(birth.Instr().Block)
	})
}

// Repeated reports whether a and b are both in the attempt of one library retry.
func Repeated(a, b graph.Value) bool {
	site, _ := graph.Meet(a, b)
	for f := site.Frame; f != nil; f = f.Parent {
		if f.Host != nil && f.Host.Style.Retries() {
			return true
		}
	}
	return false
}

// Reads returns the requests whose answer may have given the object its resourceVersion.
func (s *Sources) Reads(at graph.Value) []graph.Value {
	var reads []graph.Value
	add := func(request graph.Value) {
		if !slices.Contains(reads, request) {
			reads = append(reads, request)
		}
	}
	s.Lineage(at, func(object *Object, _ graph.Value) {
		if object.Birth == Answer {
			add(object.Request)
		}
	})
	for _, event := range s.Before(at) {
		if event.Kind == Fetched || event.Kind == Written && event.At.Request().Client == kube.Runtime {
			add(event.At)
		}
	}
	return reads
}

// Born reports whether any object that the value stems from has this birth.
func (s *Sources) Born(birth Birth) bool {
	found := false
	s.Lineage(graph.Value{}, func(object *Object, _ graph.Value) { found = found || object.Birth == birth })
	return found
}

// Built reports whether the value is nothing but literals and copies of them.
func (s *Sources) Built() bool {
	built := !s.Open && len(s.Objects) > 0
	s.Lineage(graph.Value{}, func(object *Object, _ graph.Value) {
		built = built && (object.Birth == Literal || object.Birth == Clone && len(object.Parents) > 0)
	})
	return built
}

// Holds reports whether origin is one of the objects or of those they were copied from.
func (s *Sources) Holds(origin graph.Value) bool {
	found := false
	s.Lineage(graph.Value{}, func(object *Object, _ graph.Value) { found = found || object.At == origin })
	return found
}
