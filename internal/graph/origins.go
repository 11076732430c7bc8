package graph

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/ir"
)

// Origins are the places at which a value may have been made: allocations,
// constants, results of library calls, parameters that nobody visible supplies.
type Origins struct {
	Values []Value
	// Open is set when there may be others.
	Open bool
	// Kept is set when the value passed through a field or a global.
	Kept bool
}

type originKey struct {
	ref   ir.Ref
	boxes bool
}

// Bounds on one query, past which its answer is Open.
const (
	maxTraced  = 600
	maxNesting = 12
	// maxTracedInAll includes the queries that one query starts, which would otherwise multiply at each level.
	maxTracedInAll = 20 * maxTraced
)

func (p *Program) overdrawn() bool { return p.traced-p.queryStart > maxTracedInAll }

var openOrigins = &Origins{Open: true}

// Origins traces v back through variables, fields, containers, calls and conversions.
func (v Value) Origins() *Origins { return v.trace(false) }

// Boxes is Origins that stops where a value is put in an interface.
func (v Value) Boxes() *Origins { return v.trace(true) }

// Only returns the single origin of v, or an invalid Value.
func (v Value) Only() Value {
	if origins := v.Origins(); !origins.Open && len(origins.Values) == 1 {
		return origins.Values[0]
	}
	return Value{}
}

func (v Value) trace(boxes bool) *Origins {
	f, key := v.Frame, originKey{v.Ref, boxes}
	if f == nil {
		return openOrigins
	}
	if known := f.origins[key]; known != nil {
		return known
	}
	if f.Prog.nesting == 0 {
		f.Prog.queryStart = f.Prog.traced
	}
	if f.Prog.nesting > maxNesting || f.Prog.overdrawn() {
		return openOrigins
	}
	if f.origins == nil {
		f.origins = map[originKey]*Origins{}
	}
	f.origins[key] = openOrigins // what a query sees that depends on itself
	f.Prog.nesting++
	defer func() { f.Prog.nesting-- }()
	t := tracer{boxes: boxes, out: &Origins{}}
	t.visit(v)
	f.origins[key] = t.out
	return t.out
}

type tracer struct {
	boxes bool
	out   *Origins
	seen  visited
	// only restricts the origins to one type, behind a type assertion.
	only string
}

// visited is a set that needs no map while it is small.
type visited struct {
	few  [8]Value
	n    int
	many map[Value]bool
}

func (s *visited) add(v Value) bool {
	if slices.Contains(s.few[:min(s.n, len(s.few))], v) {
		return false
	}
	switch {
	case s.n < len(s.few):
		s.few[s.n] = v
	case s.many[v]:
		return false
	case s.many == nil:
		s.many = map[Value]bool{v: true}
	default:
		s.many[v] = true
	}
	s.n++
	return true
}

func (t *tracer) spent(p *Program) bool { return t.seen.n > maxTraced || p.overdrawn() }

func (t *tracer) leaf(v Value) {
	if t.only == "" || v.Type().Kind == ir.Interface || v.Type().Name == t.only {
		t.out.Values = append(t.out.Values, v)
	}
}

func (t *tracer) visit(v Value) {
	if !v.Valid() || t.spent(v.Frame.Prog) {
		t.out.Open = true
		return
	}
	if !t.seen.add(v) {
		return
	}
	v.Frame.Prog.traced++
	switch in := v.Instr(); in.Op {
	case ir.Param:
		t.visitAll(v, v.Supplied())
	case ir.FreeVar:
		t.visit(v.Bound())
	case ir.Box:
		if t.boxes {
			t.leaf(v)
		} else {
			t.visit(v.Arg(0))
		}
	case ir.Copy, ir.Phi:
		for arg := range v.Args() {
			t.visit(arg)
		}
	case ir.Assert:
		t.assertion(v)
	case ir.Extract:
		t.extract(v)
	case ir.CallOp:
		t.result(v, v, 0)
	case ir.Load:
		t.load(v)
	case ir.Field:
		t.field(v, v)
	case ir.Elem:
		t.elements(v, v.Arg(0))
	case ir.FieldAddr:
		// An object that is a field of one of the user's structs goes by the first mention of that field.
		if in.Type.Object && !v.Arg(0).Type().Object && v.Frame.Prog.PackageOf(in.Owner) != nil {
			t.out.Kept, v = true, v.Frame.Prog.Places(ir.PlaceKey(in))[0]
		}
		t.leaf(v)
	default:
		t.leaf(v)
	}
}

// visitAll visits sources, or takes v itself if there are none.
func (t *tracer) visitAll(v Value, sources []Value) {
	if len(sources) == 0 {
		t.leaf(v)
	}
	for _, source := range sources {
		if t.spent(v.Frame.Prog) {
			t.out.Open = true
			return
		}
		t.visit(source)
	}
}

// Supplied returns the arguments that a parameter receives from visible callers.
func (v Value) Supplied() []Value {
	f := v.Frame
	switch {
	case f.Host != nil || f.Parent != nil && f.Call().Instr().Call == nil:
		return nil
	case f.Parent != nil:
		return []Value{f.Call().Operand(int(v.Ref))}
	}
	var args []Value
	for _, call := range f.Prog.Callers(f.Fn.ID) {
		args = append(args, call.Operand(int(v.Ref)))
	}
	return args
}

// Bound returns what a free variable was bound to.
func (v Value) Bound() Value {
	closure := v.Frame.Closure
	if !closure.Valid() {
		if mentions := v.Frame.Prog.Mentions(v.Frame.Fn); len(mentions) > 0 {
			closure = mentions[0]
		}
	}
	return closure.Arg(int(v.Ref) - v.Frame.Fn.Params)
}

func (t *tracer) assertion(v Value) {
	before := t.only
	if want := v.Type().Members()[0]; want.Kind != ir.Interface && want.Object && !t.boxes {
		t.only = want.Name
	}
	t.visit(v.Arg(0))
	t.only = before
}

func (t *tracer) extract(v Value) {
	switch tuple, index := v.Arg(0), int(v.Instr().Index); {
	case tuple.Op() == ir.CallOp:
		t.result(v, tuple, index)
	case index == 0 && (tuple.Op() == ir.Assert || tuple.Op() == ir.Elem):
		t.visit(tuple)
	case index == 2 && tuple.Op() == ir.Next:
		t.elements(v, tuple.Arg(0))
	default:
		t.leaf(v)
	}
}

// Copies reports whether v calls one of an object's DeepCopy methods.
func (v Value) Copies() bool {
	callee := v.Callee()
	return callee.Recv != "" && (callee.Name == "DeepCopy" || callee.Name == "DeepCopyObject") ||
		strings.HasPrefix(callee.Name, "DeepCopy") && v.Instr().Call.Mode == ir.Invoke && callee.Name != "DeepCopyInto"
}

func (t *tracer) result(v, call Value, index int) {
	if call.Copies() {
		t.leaf(v)
		return
	}
	targets := call.Targets()
	frames := targets.Direct()
	if len(frames) == 0 || targets.Open {
		t.leaf(v)
	}
	for _, frame := range frames {
		for ret := range frame.Returns() {
			t.visit(ret.Arg(index))
		}
	}
}

func (t *tracer) load(v Value) {
	switch address := v.Arg(0); address.Op() {
	case ir.FieldAddr:
		t.field(v, address)
	case ir.Elem:
		t.elements(v, address.Arg(0))
	case ir.Global:
		t.out.Kept = true
		t.visitAll(v, stored(v.Frame.Prog.Stores(address.Instr().Name)))
	default:
		cell := address.Cell()
		if !cell.Valid() {
			t.leaf(v)
			return
		}
		content := Content(cell, v, true)
		if content.Shared || len(content.Stores) == 0 {
			t.leaf(v)
		}
		for _, store := range content.Stores {
			t.visit(store.Arg(1))
		}
	}
}

func stored(stores []Value) []Value {
	values := make([]Value, len(stores))
	for i, store := range stores {
		values[i] = store.Arg(1)
	}
	return values
}

// field follows a field of one of the user's structs to what is stored in it.
// The fields of Kubernetes objects are data, and are origins themselves.
func (t *tracer) field(v, selection Value) {
	prog, in, base := v.Frame.Prog, selection.Instr(), selection.Arg(0)
	if root, _ := base.Root(); root.Type().Object || base.Type().Object {
		t.leaf(v)
		return
	}
	own, complete := LiteralField(base, in.Name)
	if complete && prog.PackageOf(in.Owner) == nil {
		t.visitAll(v, own)
		return
	}
	if prog.PackageOf(in.Owner) == nil {
		t.leaf(v)
		return
	}
	t.out.Kept = true
	if !complete {
		own = nil
	}
	for _, store := range prog.Stores(ir.PlaceKey(in)) {
		if !complete || store.Arg(0).Arg(0).Op() != ir.Alloc {
			own = append(own, store.Arg(1))
		}
	}
	t.visitAll(v, own)
}

// elements follows v, an element of container, to what is put in the container.
func (t *tracer) elements(v, container Value) {
	if v.Op() == ir.Elem && v.Type().Kind == ir.Pointer && v.Type().Elem() == container.Type().Elem() {
		t.leaf(v.FirstSpelling()) // the address of an element
		return
	}
	values, complete := Elements(container)
	t.out.Kept = t.out.Kept || len(values) > 0 && container.Origins().Kept
	if !complete || len(values) == 0 && !container.Only().IsNil() {
		t.leaf(v)
	}
	for _, value := range values {
		t.visit(value)
	}
}
