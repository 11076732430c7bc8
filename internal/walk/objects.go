package walk

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// What a path knows of an object is kept at steps that no field can have.
const (
	versionStep  = "#version"
	unstoredStep = "#unstored"
)

// versionOf returns the object that the resourceVersion of object was first seen in.
func (w *walker) versionOf(s *state, object *Value) *Value {
	if known := s.lookup(slot{address: w.below(object, versionStep, 0)}); known != nil {
		return known
	}
	return w.firstVersion(object)
}

func (w *walker) setVersion(s *state, object, source *Value) {
	if object.sort == symbol {
		s.bind(slot{address: w.below(object, versionStep, 0)}, source)
	}
}

// renew notes that object may have been read or written in place.
func (w *walker) renew(s *state, object *Value) {
	if object.sort != symbol {
		return
	}
	mark := w.below(object, unstoredStep, 0)
	s.drop(func(b *binding) bool { return b.address == mark })
	if w.Object.Valid() && w.outdated(s, object) {
		w.setVersion(s, object, w.unknown)
	}
}

// outdated reports whether object has a version from before the request.
func (w *walker) outdated(s *state, object *Value) bool {
	v := w.versionOf(s, object)
	return v.sort == symbol && !v.is(late) && (!s.Has(refreshed) || v.text == "")
}

// sample notes which version the next round is about to send.
func (w *walker) sample(s *state, at graph.Value) {
	if at != w.Taken || s.round == nil {
		return
	}
	s.Flags = s.Flags&^Stale | sampled
	if w.outdated(s, w.get(s, w.Object)) {
		s.Flags |= Stale
	}
}

// accessor models the methods that every object has. It returns nil for other calls.
func (w *walker) accessor(s *state, call graph.Value, args []*Value) *Value {
	recv := call.Operand(0).Type()
	if call.Callee().Recv == "" || !recv.Object && recv.Name != kube.ObjectMeta {
		return nil
	}
	object, name := args[0], call.Callee().Name
	switch {
	case call.Copies() && object.sort == empty:
		return object
	case object.isHollow():
		return w.hollowMethod(s, call, object)
	case w.unread != nil && w.unstored(s, object) && strings.HasPrefix(name, "Get") && call.Type().Kind != ir.Tuple:
		return w.make(shape{sort: blank, traits: tracked})
	case call.Copies():
		clone := w.fresh(call, call.Type(), "")
		if w.Object.Valid() && w.outdated(s, object) {
			w.setVersion(s, clone, w.versionOf(s, object))
		}
		return clone
	case name == "DeepCopyInto" && len(args) == 2:
		w.setVersion(s, args[1], w.versionOf(s, object))
	case name == "GetResourceVersion":
		return w.make(shape{sort: version, head: w.versionOf(s, object)})
	case name == "SetResourceVersion" && args[1].sort == version:
		w.setVersion(s, object, args[1].head)
	case name == "SetResourceVersion" || name == "SetUnstructuredContent":
		w.setVersion(s, object, w.unknown)
	case name == "SetName":
		w.noteRefill(s, graph.Value{}, object)
	case name == "GetUID":
		w.readUID(s, call, object)
		return w.fresh(call, call.Type(), "")
	case len(call.Targets().Frames) == 0 && (strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "Set")):
		return w.fresh(call, call.Type(), "")
	default:
		return nil
	}
	return w.unknown
}

func (w *walker) hollowMethod(s *state, call graph.Value, object *Value) *Value {
	name := call.Callee().Name
	switch {
	case w.prog.Func(call.Instr().Name) != nil:
		return nil
	case name == "SetName":
		s.Flags |= refilled
	case call.Type().Kind == ir.Tuple && len(call.Type().Elems) > 0:
		w.readHollow(s, call, object)
		return w.fresh(call, call.Type(), "")
	}
	return w.readHollow(s, call, object)
}

func (w *walker) readHollow(s *state, at graph.Value, from *Value) *Value {
	if from.isNil() {
		w.use(s, at, Dereferenced, from)
		w.dead = true
	}
	return w.make(shape{sort: blank, traits: tracked})
}

// noteRefill sees the code give an empty object a name, after which it is no longer empty.
func (w *walker) noteRefill(s *state, target graph.Value, address *Value) {
	name := target.Instr().Name
	if target.Valid() && name != "Name" && name != "ObjectMeta" && !target.Type().Object {
		return
	}
	if address.isHollow() || w.unread != nil && within(address, w.unread) {
		s.Flags |= refilled
	}
}

// holdsHollow reports whether an empty result, or an object that was never stored or read, can still be used.
func (s *state) holdsHollow() bool {
	return !s.Has(refilled) && slices.ContainsFunc(s.env, func(b binding) bool {
		return b.address != nil && strings.HasSuffix(b.address.text, unstoredStep) || b.value.holdsHollow()
	})
}

func (v *Value) holdsHollow() bool {
	return v != nil && (v.isHollow() || v.head.holdsHollow() || v.tail.holdsHollow())
}

func (w *walker) unstored(s *state, object *Value) bool {
	return object.sort == symbol && s.lookup(slot{address: w.below(object, unstoredStep, 0)}) != nil
}

func (w *walker) readUID(s *state, at graph.Value, object *Value) {
	if w.unread == nil && w.unstored(s, object) {
		w.use(s, at, Refers, nil)
	}
}

func (w *walker) use(s *state, at graph.Value, harm Harm, of *Value) {
	if s.Has(refilled|Unsure|Blurred) || harm == Decides && w.idle(at) {
		return
	}
	use := Use{At: at, Holder: w.resultHolder, Harm: harm, Nil: of != nil && of.isNil()}
	if !slices.Contains(w.Uses, use) {
		w.Uses = append(w.Uses, use)
	}
}

// idle reports whether at is in a helper that makes no request and whose answer
// nobody reads, such as one that fills in defaults. What it decides stays in the object.
func (w *walker) idle(at graph.Value) bool {
	for site := range at.Chain() {
		call := site.Frame.Call()
		if !call.Valid() || w.Request.In(site.Frame).Valid() {
			break
		}
		if len(slices.Collect(call.Users())) == 0 && !call.Effects().Has(^(graph.Logs | graph.Renews)) {
			return true
		}
	}
	return false
}

// request models a client call after the assumed one, which is taken to succeed.
func (w *walker) request(s *state, call graph.Value, args []*Value) *Value {
	request := call.Request()
	object := w.unknown
	if request.Object >= 0 && int(request.Object) < len(args) {
		object = args[request.Object]
	}
	w.checkArguments(s, call, args, object)
	if call == w.Request {
		w.arrive(s)
		return w.unknown
	}
	w.Requests[call] = true
	w.noteEffects(s, call, call.Effects())
	if w.sent != nil && request.Verb == kube.Update && !s.Has(Unsure|Blurred) && w.versionOf(s, object) == w.sent && w.outdated(s, object) {
		if rewrite := (Rewrite{call, w.resultHolder}); !slices.Contains(w.Rewrites, rewrite) {
			w.Rewrites = append(w.Rewrites, rewrite)
		}
		w.dead = true // it fails, so what follows its success never runs
	}
	if request.Client == kube.Runtime && request.Verb != kube.Delete {
		w.renew(s, object)
	}
	for _, arg := range args {
		w.forget(s, arg)
	}
	members := call.Type().Members()
	results := make([]*Value, len(members))
	for i, member := range members {
		results[i] = w.fresh(call, member, "")
		switch {
		case member.Object:
			results[i] = w.with(results[i], nonNil)
		case member.Error && request.Verb.Reads() && w.mayBeAbsent():
			results[i] = w.fresh(call, member, "#error")
		case member.Error:
			results[i] = w.null
		}
	}
	return w.results(results)
}

// mayBeAbsent reports whether a later read may well find nothing, because a Create has just failed.
func (w *walker) mayBeAbsent() bool {
	creates := w.Request.Request().Verb == kube.Create
	if creates {
		w.told |= 1 << kube.AlreadyExists
	}
	return creates && w.Class != kube.AlreadyExists && w.Class != kube.Success
}

func (w *walker) checkArguments(s *state, call graph.Value, args []*Value, object *Value) {
	request := call.Request()
	overwrites := request.Verb == kube.Update || request.Verb == kube.Patch
	if overwrites && w.unread != nil && w.unstored(s, object) {
		w.use(s, call, Sent, nil)
	}
	for _, arg := range args {
		carried := s.carried(arg)
		switch {
		case carried.isError():
			s.Flags |= Logged
		case carried == nil:
		case arg == object && request.Client == kube.Runtime && request.Verb.Reads():
		default:
			w.use(s, call, Sent, carried)
		}
	}
}

// noteEffects marks what a request, or a call that is not followed, does about the failure.
func (w *walker) noteEffects(s *state, call graph.Value, effects *graph.Effects) {
	if effects.Has(graph.Requeues) && !effects.Has(graph.Writes) {
		if s.Flags |= Requeued; s.inBranch(call) {
			s.Flags |= Reacted
		}
	}
	if s.round != nil && effects.Has(graph.Acts) && !s.Act.Valid() {
		s.Act = call
	}
	if !effects.Has(graph.Reads | graph.Writes | graph.Deletes) {
		return
	}
	if s.round != nil {
		s.Flags |= attempted
	}
	reads := w.prog.MayHold(effects.Read, w.kind)
	if reads && (s.round != nil || w.enclosed(call)) {
		s.Flags |= Read
	}
	if w.prog.MayHold(effects.Deleted, w.kind) && call.Frame.Under(s.Holder.Frame) {
		s.Flags |= Deleted
	}
	if s.GaveUp != nil && effects.Has(graph.Writes) && call.Frame.Under(s.GaveUp.At.Frame) {
		s.Flags |= FellThrough
	}
	if !s.inBranch(call) || w.Class == kube.Success || s.round != nil {
		return
	}
	written := effects.Stored
	if w.Request.Request().Status && s.Has(SingledOut) {
		written = effects.Written
	}
	switch {
	case effects.Has(graph.Writes) && w.prog.MayHold(written, w.kind) && (s.Has(SingledOut) || w.near(call)):
		s.Flags |= Rewrote
	case effects.Has(graph.Writes):
		s.Flags |= Reported
	case reads && (s.Has(SingledOut) || w.near(call)):
		s.Flags |= Reread
	}
}

// near reports whether call stands in a function that knows which object failed:
// one that makes the request itself or through a thin wrapper.
func (w *walker) near(call graph.Value) bool {
	site, _ := graph.Meet(call, w.Request)
	return site.Valid() && w.Request.Frame.Depth-site.Frame.Depth <= 1
}

func (w *walker) enclosed(call graph.Value) bool {
	return slices.ContainsFunc(w.Repeaters, func(r *graph.Repeater) bool { return !r.Items && r.Holds(call) })
}
