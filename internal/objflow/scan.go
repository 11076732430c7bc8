package objflow

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// scan holds what one frame does to each object, by origin.
type scan struct {
	events map[graph.Value][]Event
	// passes holds the callees that are given the object, and closures those that may capture it.
	passes   map[graph.Value][]*graph.Frame
	closures []*graph.Frame
	// methods are given a struct that may hold it.
	methods []*graph.Frame
}

// events gathers the events of origin in the frames between its birth and at, and in their helpers.
func (fl *Flow) events(origin, at graph.Value, kept bool) []Event {
	const maxDepth = 5
	var events []Event
	seen := map[*graph.Frame]bool{}
	var gather func(f *graph.Frame, depth int)
	gather = func(f *graph.Frame, depth int) {
		if seen[f] {
			return
		}
		seen[f] = true
		s := fl.scan(f)
		events = append(events, s.events[origin]...)
		callees := slices.Concat(s.passes[origin], s.closures)
		if kept && depth < 2 {
			callees = append(callees, s.methods...)
		}
		for i, callee := range callees {
			if depth < maxDepth {
				gather(callee, depth+1)
			} else if i < len(s.passes[origin]) {
				events = append(events, Event{Kind: Touched, At: callee.Call()})
			}
		}
	}
	top, _ := graph.Meet(origin, at)
	for _, start := range []graph.Value{at, origin} {
		for site := range start.Chain() {
			if gather(site.Frame, 0); site.Frame == top.Frame {
				break
			}
		}
	}
	return events
}

func (s *scan) add(object graph.Value, event Event) {
	for _, origin := range object.Origins().Values {
		s.events[origin] = append(s.events[origin], event)
	}
}

func (s *scan) assignment(at, target, value graph.Value) {
	if target.Op() == ir.Alloc && !target.Type().Object || target.Op() == ir.FreeVar {
		return
	}
	object, path := Place(target)
	switch {
	case !object.Valid():
	case len(path) == 0 && target.Type().Name == kube.ObjectMeta:
		s.metadata(object, at, value)
	case len(path) == 0 && target.Type().Object:
		if origin := value.Only(); !value.IsNil() && origin != object {
			s.add(object, Event{Kind: Overwritten, At: at, Value: copiedFrom(value)})
		}
	case len(path) > 0:
		if at.Op() == ir.Put && path[0] == "Object" {
			path = unstructuredPath(slices.Values([]graph.Value{at.Arg(1)}))
		}
		if at.Op() == ir.Store && target.Instr().Owner == kube.Unstructured && !plainContent(value) {
			s.add(object, Event{Kind: Touched, At: at})
		}
		event := Event{Kind: Edited, At: at, Path: path, Value: value, MergeKey: target.Instr().Flags&ir.MergeKey != 0}
		event.List = at.Op() == ir.Store && value.Type().Kind == ir.Slice && value.Type().Elem().Kind != ir.Int && derives(value, path)
		s.add(object, event)
	}
}

// plainContent reports whether an unstructured object is given a map literal that has no resourceVersion and no other user.
func plainContent(content graph.Value) bool {
	stores := 0
	for user := range content.Users() {
		if user.Op() != ir.Put {
			stores++
		}
	}
	return content.Op() == ir.Make && stores == 1 && !mentions(content, "resourceVersion")
}

// copiedFrom returns the pointer that a struct value was loaded through, or the value itself.
func copiedFrom(value graph.Value) graph.Value {
	if only := value.Only(); only.Op() == ir.Load {
		return only.Arg(0)
	}
	return value
}

// metadata sees the whole ObjectMeta being assigned.
func (s *scan) metadata(object, at, value graph.Value) {
	for _, field := range []string{"Name", "GenerateName", "ResourceVersion"} {
		values, complete := graph.LiteralField(value, field)
		if !complete {
			s.add(object, Event{Kind: Touched, At: at})
			return
		}
		if field == "ResourceVersion" && len(values) == 0 {
			s.add(object, Event{Kind: Edited, At: at, Path: Path{field}, blanks: true})
		}
		for _, v := range values {
			s.add(object, Event{Kind: Edited, At: at, Path: Path{field}, Value: v})
		}
	}
}

// derives reports whether value is computed from what the same field of an object held.
func derives(value graph.Value, path Path) bool {
	return value.Inputs(func(v graph.Value) graph.Step {
		if v.Type().Kind == ir.Slice {
			if object, from := Place(v); object.Valid() && slices.Equal(from, path) {
				return graph.Found
			}
		}
		if v.Type().Object || v.Op() == ir.Load && v.Origins().Kept {
			return graph.Skip // what a field has kept is not from this read
		}
		return graph.Descend
	})
}

func (s *scan) call(call graph.Value) {
	if request := call.Request(); request.Verb != kube.NoVerb {
		s.request(call, request)
		return
	}
	if editor, ok := kube.EditorOf(call.Callee()); ok {
		s.edit(call, editor)
		return
	}
	if call.Instr().Call.Mode == ir.Builtin || call.Model().Role != kube.NoRole || call.Copies() {
		return
	}
	for i := range call.Instr().Operands() {
		operand := call.Operand(i)
		if kind := operand.Bare().Type().Kind; kind != ir.Pointer && kind != ir.Interface && kind != ir.Map {
			continue
		}
		if object, path := Place(operand); object.Valid() {
			s.argument(call, i, object, path)
		}
	}
	if call.Instr().Call.Mode == ir.Dynamic || call.Model().Host != nil {
		s.addClosures(call)
	}
	for operand := range call.Operands() {
		switch t := operand.Type(); {
		case t.Kind == ir.Function && !operand.IsNil():
			s.closures = append(s.closures, call.Targets().Direct()...) // a helper that runs a closure
		case t.Kind == ir.Pointer && !t.Object && call.Frame.Prog.PackageOf(t.Name) != nil && operand.Only().Op() == ir.Alloc:
			s.methods = append(s.methods, call.Targets().Direct()...)
		}
	}
}

func (s *scan) addClosures(call graph.Value) {
	for _, frame := range call.Targets().Frames {
		if frame.Closure.Valid() {
			s.closures = append(s.closures, frame)
		}
	}
}

func (s *scan) request(call graph.Value, request kube.Request) {
	s.addClosures(call)
	switch object := call.Operand(int(request.Object)); {
	case !object.Valid():
	case request.Verb.Reads():
		s.add(object, Event{Kind: Fetched, At: call})
	case request.Verb.Writes():
		s.add(object, Event{Kind: Written, At: call})
	}
}

func (s *scan) edit(call graph.Value, editor kube.Editor) {
	target := call.Operand(editor.Operand)
	object, path := Place(target)
	switch {
	case !object.Valid():
		return
	case editor.Field != "":
		path = append(path, editor.Field)
	case path.Top() == "Object":
		path = unstructuredPath(call.Operand(len(call.Instr().Args) - 1).Args())
	}
	s.add(object, Event{Kind: Edited, At: call, Path: path, List: editor.List, MergeKey: editor.Field != "" || target.Instr().Flags&ir.MergeKey != 0})
}

// argument sees an object, or a part of it, being handed to a function.
func (s *scan) argument(call graph.Value, index int, object graph.Value, path Path) {
	name, frames := call.Callee().Name, call.Targets().Direct()
	isMethod := index == 0 && call.Callee().Recv != "" && len(path) == 0
	switch {
	case name == "DeepCopyInto":
		if index == 1 && len(path) == 0 {
			s.add(object, Event{Kind: Overwritten, At: call, Value: call.Operand(0)})
		} else if index == 1 {
			s.add(object, Event{Kind: Edited, At: call, Path: path, Value: call.Operand(0)})
		}
	case len(frames) > 0:
		for _, origin := range object.Origins().Values {
			s.passes[origin] = append(s.passes[origin], frames...)
		}
	case isMethod && strings.HasPrefix(name, "Set") && name != "SetUnstructuredContent":
		field, value := Path{name[len("Set"):]}, call.Operand(1)
		s.add(object, Event{Kind: Edited, At: call, Path: field, Value: value, MergeKey: true, List: value.Type().Kind == ir.Slice && derives(value, field)})
	case call.Instr().Call.Mode == ir.Dynamic && len(call.Arg(0).Origins().Values) == 0 && !call.Arg(0).Origins().Open:
	case readsOnly(name) || call.Operand(index).Bare().Type().Kind == ir.Map && call.Instr().Call.Mode == ir.Static:
	case call.Operand(index).Bare().Instr().Owner == kube.Unstructured:
		s.add(object, Event{Kind: Touched, At: call}) // its one field is all of it
	default:
		s.add(object, Event{Kind: Touched, At: call, Path: path})
	}
}

var readingVerbs = []string{"Get", "Is", "Has", "Find", "Equal", "Contains", "String", "Deref", "Before", "After", "Nested", "GroupVersionKind", "Matches"}

func readsOnly(name string) bool {
	return name != "Get" && slices.ContainsFunc(readingVerbs, func(verb string) bool { return strings.HasPrefix(name, verb) })
}

// unstructuredPath spells JSON keys as the fields of a typed object.
func unstructuredPath(keys func(func(graph.Value) bool)) Path {
	var path Path
	for key := range keys {
		text := key.Instr().Name
		if key.Op() != ir.Const || text == "" {
			break
		}
		if text != "metadata" {
			path = append(path, strings.ToUpper(text[:1])+text[1:])
		}
	}
	return path
}

func (fl *Flow) scan(f *graph.Frame) *scan {
	if s := fl.scans[f]; s != nil {
		return s
	}
	s := &scan{events: map[graph.Value][]Event{}, passes: map[graph.Value][]*graph.Frame{}}
	fl.scans[f] = s
	for i := range f.Fn.Instrs {
		switch at := f.At(ir.Ref(i)); at.Op() {
		case ir.Store:
			s.assignment(at, at.Arg(0), at.Arg(1))
		case ir.Put:
			s.assignment(at, at.Arg(0), at.Arg(2))
		case ir.CallOp, ir.Go, ir.Defer:
			s.call(at)
		default:
		}
	}
	return s
}
