// Package walk assumes that one request ended in one way, and follows what the
// code does next.
//
// It is an abstract interpreter. Under the assumption, tests of the error have
// known answers, so only feasible branches are taken. It starts at the request,
// climbs the chain of callers, and steps into a callee only if that is handed
// something that matters; other calls are known by their effects. Values that do
// not matter are not recorded, so paths that differ only in those merge again.
// It reports what happened and passes no judgement.
package walk

import (
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Scenario is the assumption that a walk starts from.
type Scenario struct {
	Request graph.Value
	Class   kube.Class
	// Repeaters are those that enclose the request.
	Repeaters []*graph.Repeater
	// Top is the outermost frame to walk.
	Top *graph.Frame
	// Object is the object whose resourceVersion the request sends, and Taken the
	// instruction that takes the version from it.
	Object, Taken graph.Value
	// UsesOnly ends each path as soon as the empty result is out of reach.
	UsesOnly bool
	// Force is a test that is answered true, whatever the error.
	Force graph.Value
	// Success gives the walk, up to a frame, that a failure is compared with.
	Success func(top *graph.Frame) *Trace
	// Periodic tells the repeaters that go round whatever happens. Their next round is not followed.
	Periodic func(*graph.Repeater) bool
}

// Trace is what a walk saw.
type Trace struct {
	Ends  []End
	Tests []Test
	// Uses are those of the empty result of the failed request.
	Uses []Use
	// Requests are the requests and the calls with requests in them that were reached.
	Requests map[graph.Value]bool
	// Circled holds the loops that were gone round.
	Circled map[*graph.Repeater]bool
	// Rewrites are later Updates that send the version that the request itself sent.
	Rewrites []Rewrite
	// Terminals are the TerminalError calls that were reached with any error.
	Terminals []graph.Value
	// Exhausted is set when the walk ran out of budget, so that Ends is incomplete.
	Exhausted bool

	// told has a bit for each class that the code would have told from the others.
	told    uint8
	logs    map[graph.Value]bool
	returns map[*graph.Frame][][]*Value
}

const everyClass = ^uint8(0)

// Alike reports whether the code treats two classes the same, given a walk for one of them.
func (t *Trace) Alike(a, b kube.Class) bool { return t.told&(1<<a|1<<b) == 0 }

// Leads reports whether the walk came to a request, or to a call that runs it.
func (t *Trace) Leads(request graph.Value) bool {
	for site := range request.Chain() {
		if t.Requests[site] {
			return true
		}
	}
	return false
}

// Stop says why a path ends.
type Stop uint8

const (
	// Left means that the path returned from Scenario.Top.
	Left Stop = iota
	// Exited means that it ended the process or panicked.
	Exited
	// Again means that End.Repeater began another round.
	Again
	// Dequeued means that a worker is done with its key.
	Dequeued
)

// End is the end of a path.
type End struct {
	Stop Stop
	Marks
	// At is the return statement or the fatal call.
	At graph.Value
	// Error is what the path returns or dies of, if that stems from the request's error.
	Error Error
	// Failed is set when the path returns an error for sure, whatever its source.
	Failed bool
	// Signals is set when it returns something that a success does not.
	Signals bool
	// Result is what a returned reconcile.Result asks for.
	Result Requeue

	Repeater *graph.Repeater
	// Resent is set when the round reaches the request.
	Resent bool
}

// Requeue is the meaning of a reconcile.Result.
type Requeue uint8

// The meanings.
const (
	NoRequeue Requeue = iota
	MayRequeue
	WillRequeue
)

// Error describes what is left of the request's error.
type Error struct {
	Present bool
	// Intact is set while errors.As can still find the API error.
	Intact bool
	// Causeless is set when not even its text is left.
	Causeless bool
	// Terminal is the TerminalError call that it passed.
	Terminal graph.Value
	// Mask is where it was flattened or replaced.
	Mask graph.Value
}

// Mark is something that happened on a path.
type Mark uint64

// The marks.
const (
	// SingledOut: a test for the assumed class was true.
	SingledOut Mark = 1 << iota
	// OtherThanConflict: a test for Conflict was false.
	OtherThanConflict
	// Examined: Marks.Holder's function tested or reported the error.
	Examined
	Logged
	// Announced: something was logged straight after a retry gave up.
	Announced
	// Requeued: the key went back on a queue; Reacted: because of the failure.
	Requeued
	Reacted
	// Reread and Rewrote: the failure led to a read, or a write, of that kind of object.
	Reread
	Rewrote
	// Reported: the failure led to any other write.
	Reported
	Deleted
	// Signalled: a caller acts on a result that success does not give.
	Signalled
	// Unsure: a branch depended on the error in a way that is not modelled.
	Unsure
	// Blurred: the path stands for many, and may not be feasible.
	Blurred
	// Kept: the error went to a field, a container, a channel or unseen code.
	Kept
	// Assigned: the error was put in a variable of an enclosing function.
	Assigned
	// StoodIn: the error's branch returned another error, which may be nil.
	StoodIn
	// Asserted: a test framework was given the error.
	Asserted
	// Answered: an HTTP error was sent.
	Answered
	// Cancelled: the path is taken only at shutdown.
	Cancelled
	// Read: that kind of object was read since the request, for whatever reason.
	Read
	// Stale: the next round sends the version that failed.
	Stale
	// FailsAnyway: the function that last saw the error returned another.
	FailsAnyway
	// Causeless: what stands for the error says nothing of its cause.
	Causeless
	// Shrugged: a retry gave up and its function returned no error.
	Shrugged
	// FellThrough: a retry gave up and its function went on to a write or a result.
	FellThrough

	attempted
	refreshed
	refilled
	sampled
	justGaveUp
	shrugSettled
)

// Marks is the history of a path.
type Marks struct {
	Flags Mark
	// Holder is the outermost call that returned the error, or the request.
	Holder graph.Value
	// Test is where the class was singled out.
	Test graph.Value
	// GaveUp is the last retry that ran out of attempts.
	GaveUp *graph.Repeater
	// Verdict is where the failure was recorded as a failed phase, or found to have an error type of the user's.
	Verdict graph.Value
	// Resync is a return statement that asks for a requeue if a period is configured.
	Resync graph.Value
	// Act is an effect outside the cluster that the next round repeats.
	Act graph.Value

	// round is the repeater that the path is going round.
	round *graph.Repeater
	// branch is the first instruction of the code that runs only because of the failure.
	branch graph.Value
}

// Has reports whether the path has any of the marks.
func (m *Marks) Has(marks Mark) bool { return m.Flags&marks != 0 }

// Test is a test for the assumed class that met the request's error.
type Test struct {
	At graph.Value
	// Top is the call of the chain, or the retry, whose function made the test.
	Top graph.Value
	// Mask is where the class was hidden. It is invalid if the test saw the class.
	Mask   graph.Value
	Masked bool
	// ByText is set for a match on the error's message.
	ByText bool
	// Late is set when the error had been singled out or retried before.
	Late bool
}

// Harm says what becomes of an empty result.
type Harm uint8

// The harms, the mildest first.
const (
	InMessage Harm = iota
	Handed         // returned as a success to callers that cannot be seen
	Decides
	Refers
	Sent
	Dereferenced
)

// Use is a use of the empty result of a failed request.
type Use struct {
	At graph.Value
	// Holder is the outermost call that returned the result.
	Holder graph.Value
	Harm   Harm
	Nil    bool
}

// Rewrite is an Update that is sent a version which is already out of date.
type Rewrite struct {
	At graph.Value
	// Holder is the call whose result would have had the new version.
	Holder graph.Value
}
