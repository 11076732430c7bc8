package finding

// Evidence gives a fix the places that the verdict rests on. A place that plays
// no part in the verdict is left zero.
type Evidence struct {
	// Calls runs from the write outwards: the client call, the call that runs
	// its function (for a retried closure, the retry), and so on.
	Calls []Span
	// Reads are the client calls that produced the written object.
	Reads []Span
	// Edits are the changes that a lost-mutation loses, or the list that an
	// unlocked patch replaces.
	Edits []Span
	// Retry is the call of the retry library, or the for statement.
	Retry Span
	// Test is the call or comparison that singles out or expects the 409.
	Test Span
	// Mask is the call or literal that flattens or replaces the error.
	Mask Span
	// Sink is where the error ends: the call whose result is last seen,
	// TerminalError, or the fatal call. For failed-write-result it is the use.
	Sink Span
	// Earlier is the first write of a stale-after-write, or the call that wipes
	// the edit of a lost-mutation.
	Earlier Span

	// Reconciled is set when a visible reconciler or worker runs the write.
	Reconciled bool
	// Repeatable is set when no function between the read and the write is known
	// to run a command, send an HTTP request or perform another write.
	Repeatable bool
}
