package finding

// Fate is what becomes of a write's 409.
type Fate string

// The fates, as -writes prints them.
const (
	Retried  Fate = "retried"
	Requeued Fate = "requeued"
	Handled  Fate = "handled"
	Final    Fate = "final"
	Lost     Fate = "lost"
	Escapes  Fate = "escapes"
	Unknown  Fate = "unknown"
	// NoConflict is the fate of a write that cannot meet a 409, such as a patch
	// with no lock.
	NoConflict Fate = "no-conflict"
)

// Write is a write with the fates that one package sees for its 409. A write in
// an imported package is listed too when this package calls it, so that a
// driver can replace Escapes with what the importers decide.
type Write struct {
	Call  Call
	Class string // "Conflict" or "AlreadyExists"
	Fates []Fate // one for each way in which the write is reached; sorted, no repeats

	InTest      bool
	InGenerated bool
}

// Problem is a function that was not analysed in full.
type Problem struct {
	Span     Span
	Function string
	Message  string
	// Crash is set for a panic. Otherwise the function is past a limit.
	Crash bool
}
