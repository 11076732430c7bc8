package finding

// The rule ids.
const (
	RetryAnyError      = "retry-any-error"
	RetryResultIgnored = "retry-result-ignored"
	RetryHidesCause    = "retry-hides-cause"
	EffectInRetry      = "effect-in-retry"
	HandwrittenRetry   = "handwritten-retry"

	SwallowedConflict = "swallowed-conflict"
	DroppedWriteError = "dropped-write-error"
	MaskedConflict    = "masked-conflict"
	WrongPredicate    = "wrong-predicate"
	TerminalConflict  = "terminal-conflict"

	CreateNoFallback = "create-no-fallback"
	UpdateNoRetry    = "update-no-retry"
	ReplayedUpdate   = "replayed-update"
	MissingVersion   = "missing-version"
	UnlockedPatch    = "unlocked-patch"

	StaleRetry        = "stale-retry"
	StaleAfterWrite   = "stale-after-write"
	LostMutation      = "lost-mutation"
	FailedWriteResult = "failed-write-result"
	StaleOverwrite    = "stale-overwrite"
	StalePrecondition = "stale-precondition"
)

// The passes.
const (
	RetryAll       = "retryall"
	IgnoreConflict = "ignoreconflict"
	UnsafeWrite    = "unsafewrite"
	StaleObject    = "staleobject"
)
