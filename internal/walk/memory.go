package walk

import (
	"regexp"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// get returns the value of a register on this path.
func (w *walker) get(s *state, v graph.Value) *Value {
	if op := v.Op(); op != ir.Const && op != ir.Global {
		if known := s.lookup(slot{register: v}); known != nil {
			return known
		}
	}
	return w.refined(s, w.static(v))
}

func (w *walker) refined(s *state, v *Value) *Value {
	if v.sort == symbol && !v.is(late) {
		if known := s.lookup(slot{fact: v}); known != nil {
			return known
		}
		if v.text == "" && v.at.Op() == ir.CallOp && slices.ContainsFunc(errorsPassedOn(v.at), func(inner graph.Value) bool { return w.get(s, inner).sort == failure }) {
			return w.make(shape{sort: failure, traits: opaque})
		}
	}
	return v
}

// errorsPassedOn returns the errors that a call is given if it returns one, and so presumably wraps them.
func errorsPassedOn(call graph.Value) []graph.Value {
	name := call.Callee().Name
	if !call.Type().Error || strings.Contains(name, "Ignore") || strings.Contains(name, "Filter") {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(call.Operands()), func(operand graph.Value) bool { return !operand.Type().Error })
}

func (w *walker) set(s *state, register graph.Value, v *Value) {
	if len(register.Frame.Fn.Shape().Users[register.Ref]) > 0 {
		s.bind(slot{register: register}, v)
	}
}

// refine records what a branch has shown a symbol to be.
func (w *walker) refine(s *state, old, known *Value) {
	if old.sort != symbol {
		return
	}
	for i := range s.env {
		if s.env[i].value == old {
			s.env[i].value = known
		}
	}
	if !old.is(late) && (known.sort != boolean || old.text == "") {
		s.bind(slot{fact: old}, known)
	}
}

// inObject reports whether an address or value lies inside a Kubernetes object.
func inObject(v graph.Value) bool {
	for v.Op() == ir.FieldAddr || v.Op() == ir.Field || v.Op() == ir.Elem || v.Op() == ir.Load {
		if v = v.Arg(0); v.Type().Object {
			return true
		}
	}
	return false
}

// matters reports whether values of a type can bear on an error's fate or an object's version.
func matters(t *ir.Type) bool {
	switch t.Kind {
	case ir.Bool, ir.Function:
		return true
	case ir.Slice:
		return t.Elem().Error
	case ir.Struct:
		return !t.Object && !strings.HasPrefix(t.Name, "k8s.io/")
	default:
		return t.Error || t.Object || t.Name == "time.Duration" || t.Name == kube.Result
	}
}

func (w *walker) load(s *state, at graph.Value) *Value {
	address, t := w.get(s, at.Arg(0)), at.Type()
	switch address.sort {
	case pointer:
		return w.typed(address.head, t)
	case status:
		return w.typed(address, t)
	case empty, blank:
		return w.readHollow(s, at, address)
	case symbol:
	default:
		return w.fresh(at, t, "")
	}
	if w.unread != nil && address != w.unread && within(address, w.unread) && w.unstored(s, w.unread) && !s.covers(address) {
		return w.make(shape{sort: blank, traits: tracked})
	}
	if object, ok := strings.CutSuffix(address.text, versionField); ok {
		owner := address.shape
		owner.text = object
		return w.make(shape{sort: version, head: w.versionOf(s, w.make(owner))})
	}
	if strings.HasSuffix(address.text, ".UID") {
		w.readUID(s, at, w.get(s, at.Arg(0).Arg(0)))
	}
	v := w.content(s, address, t)
	if v == w.unknown {
		return w.fresh(at, t, "")
	}
	return v
}

// content reads memory: the nearest enclosing entry, with the entries below the address laid over it.
func (w *walker) content(s *state, address *Value, t *ir.Type) *Value {
	var outer *binding
	var parts []binding
	for i, b := range s.env {
		switch {
		case b.address == nil:
		case within(address, b.address):
			if outer == nil || len(b.address.text) > len(outer.address.text) {
				outer = &s.env[i]
			}
		case within(b.address, address) && !strings.Contains(b.address.text[len(address.text):], contentStep):
			parts = append(parts, b)
		}
	}
	var v *Value
	switch {
	case outer != nil && !strings.Contains(address.text[len(outer.address.text):], contentStep):
		v = outer.value
		for _, name := range strings.Split(address.text[len(outer.address.text):], ".")[1:] {
			v = w.field(v, "."+name)
		}
		v = w.typed(v, t)
	case matters(t) || t.Kind == ir.Pointer || t.Kind == ir.Interface:
		v = w.refined(s, w.atStart(address, t))
	default:
		v = w.unknown
	}
	slices.SortFunc(parts, func(a, b binding) int { return strings.Compare(a.address.text, b.address.text) })
	for _, part := range parts {
		v = w.make(shape{sort: record, text: part.address.text[len(address.text):], head: part.value, tail: v})
	}
	return v
}

// atStart returns what an address held when the request was made.
func (w *walker) atStart(address *Value, t *ir.Type) *Value {
	if address.is(late) {
		return w.below(address, contentStep, 0)
	}
	if w.initials[address] == nil {
		w.initials[address] = w.initial(address, t, w.Request)
	}
	return w.initials[address]
}

func (w *walker) put(s *state, address, v *Value) {
	address = w.with(address, nonNil)
	s.drop(func(b *binding) bool { return within(b.address, address) })
	s.env = append(s.env, binding{slot{address: address}, v})
}

func (s *state) covers(address *Value) bool {
	return slices.ContainsFunc(s.env, func(b binding) bool {
		return b.address != nil && (within(address, b.address) || within(b.address, address))
	})
}

func (w *walker) allocate(s *state, at graph.Value) *Value {
	address := w.make(shape{sort: symbol, traits: late | nonNil, at: at})
	s.drop(func(b *binding) bool { return within(b.address, address) })
	if t := at.Type(); matters(t.Elem()) && !t.Object || t.Error || strings.HasPrefix(at.Instr().Name, "jump$") {
		w.put(s, address, w.null)
	}
	return address
}

var failedPhase = regexp.MustCompile(`(?i)fail|error|invalid`)

func (w *walker) store(s *state, at graph.Value) {
	target, source := at.Arg(0), at.Arg(1)
	address, v := w.get(s, target), w.get(s, source)
	if s.inBranch(at) && v.isConstant() && v.sort != null {
		v = w.with(v, decided)
		if name := target.Instr().Name; (name == "Phase" || name == "State") && failedPhase.MatchString(v.text) {
			s.Verdict = at
		}
	}
	carried := s.carried(v)
	w.noteRefill(s, target, address)
	switch {
	case inObject(target) || target.Type().Object:
		w.storeInObject(s, at, address, v, carried)
		return
	case address.sort != symbol || target.Op() == ir.Elem:
		w.handOver(s, source, v)
		s.escape(carried)
		return
	case !address.is(late) && (address.text != "" || address.at.Op() != ir.Alloc) && (carried.isError() || w.reacts(s, at)):
		s.Flags |= Kept
	case carried.isError() && address.at.Frame != at.Frame:
		s.Flags |= Assigned
	}
	jump := strings.HasPrefix(address.at.Instr().Name, "jump$")
	switch {
	case carried != nil || jump || v.is(decided) || matters(source.Type()) || source.Type().Error:
		w.put(s, address, v)
	case s.covers(address):
		if !v.isConstant() || !address.is(late) || address.text == "" {
			v = w.unknown
		}
		w.put(s, address, v)
	}
}

func (w *walker) storeInObject(s *state, at graph.Value, address, v, carried *Value) {
	target := at.Arg(0)
	switch {
	case carried.isError():
		s.Flags |= Logged | Examined // a status message is a log
	case address.sort != symbol:
	case strings.HasSuffix(address.text, versionField):
		if v.sort != version {
			v = w.make(shape{sort: version, head: w.fresh(at, target.Type(), "")})
		}
		w.setVersion(s, w.get(s, target.Arg(0)), v.head)
	case target.Type().Object || target.Type().Name == kube.ObjectMeta || target.Instr().Owner == kube.Unstructured:
		if !target.Type().Object && target.Op() == ir.FieldAddr {
			address = w.get(s, target.Arg(0))
		}
		if w.renew(s, address); carried != nil && address.sort == symbol {
			w.put(s, address, v)
		}
		w.setVersion(s, address, w.fresh(at, target.Type(), ""))
	case carried != nil && (target.Instr().Name == "Name" || !w.Request.Request().Verb.Reads()):
		// Of what a failed read leaves empty, only a name makes another object's request fail.
		w.put(s, address, v)
	}
}

// escape notes that a value goes where it cannot be followed.
func (s *state) escape(carried *Value) {
	if carried.isError() {
		s.Flags |= Kept
	}
}

// forget makes unknown what a call that is not followed may change through v.
func (w *walker) forget(s *state, v *Value) {
	switch {
	case v.sort == function:
		fn := w.prog.Func(v.at.Instr().Name)
		for i := 0; fn != nil && i < fn.Free; i++ {
			if assigns(w.prog.Loose(fn).At(ir.Ref(fn.Params + i))) {
				w.forget(s, w.binding(v, i))
			}
		}
	case v.sort == symbol && v.at.Op() == ir.Alloc && !strings.Contains(v.text, contentStep) && !v.at.Type().Object:
		if v.is(late) || v.at.Type().Elem().Kind != ir.Struct || v.at.Type().Name == kube.Result {
			w.put(s, v, w.unknown)
			return
		}
		fallthrough
	case v.sort == symbol:
		for i, b := range s.env {
			if within(b.address, v) && b.value.isConstant() {
				s.env[i].value = w.unknown
			}
		}
	}
}

func assigns(free graph.Value) bool {
	for user := range free.Users() {
		if user.Op() != ir.Load {
			return true
		}
	}
	return false
}

func (w *walker) binding(closure *Value, i int) *Value {
	if closure.head != nil {
		return w.member(closure.head, i)
	}
	return w.static(closure.at.Arg(i))
}
