package fix

import (
	"errors"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// A rewrite makes its edits and says what they do, or declines with a reason.
type rewrite func(*rewriter) (message string, err error)

var (
	// errShape declines where a rewrite is for another shape of code.
	errShape    = errors.New("no rewrite fits this code")
	errInternal = errors.New("the rewrite failed, which is a bug in conflictlint")
)

// rules gives each rule its advice, and its rewrites in the order they are tried.
var rules = map[string]struct {
	advice   string
	rewrites []rewrite
}{
	finding.RetryAnyError: {
		"Retry only on Conflict, or stop on Forbidden and Invalid",
		[]rewrite{narrowPredicate, addRetryIf, markPermanent, stopRetrying},
	},
	finding.RetryResultIgnored: {
		"Keep the last attempt's error and return it when attempts run out",
		[]rewrite{returnLastError, returnRetryResult},
	},
	finding.RetryHidesCause: {
		"Keep the last attempt's error and wrap it in the timeout",
		[]rewrite{wrapLastError},
	},
	finding.EffectInRetry: {
		"Move the effect out of the retry, or make it safe to repeat", nil,
	},
	finding.HandwrittenRetry: {
		"Use retry.RetryOnConflict, or give the loop a bound and a wait",
		[]rewrite{replaceLoop},
	},
	finding.SwallowedConflict: {
		"Return the Conflict or requeue the key; outside a controller, retry the read, the change and the write",
		[]rewrite{pollAgain, requeueKey, stopSwallowing, returnError, retryOnConflict},
	},
	finding.DroppedWriteError: {
		"Return the write's error, or requeue the key",
		[]rewrite{keepWriteError, returnError},
	},
	finding.MaskedConflict: {
		"Pass the write's error on as it is, or wrap it with %w or in a type that has Unwrap",
		[]rewrite{unmask, keepWriteError, pollAgain},
	},
	finding.WrongPredicate: {
		"Test a Create with apierrors.IsAlreadyExists, an Update with apierrors.IsConflict and a Get with apierrors.IsNotFound",
		[]rewrite{correctPredicate},
	},
	finding.TerminalConflict: {
		"Return a 409 as an ordinary error, and mark only the others as terminal",
		[]rewrite{exceptConflict},
	},
	finding.CreateNoFallback: {
		"On AlreadyExists, read the stored object and check or update it",
		[]rewrite{adoptCreated},
	},
	finding.UpdateNoRetry: {
		"Put a fresh read, the change and the write in retry.RetryOnConflict",
		[]rewrite{retryOnConflict},
	},
	finding.ReplayedUpdate: {
		"On Conflict, read the stored object and carry on with it if it holds what was sent",
		[]rewrite{adoptUpdated},
	},
	finding.MissingVersion: {
		"Read the object first and send its resourceVersion",
		[]rewrite{readFirst},
	},
	finding.UnlockedPatch: {
		"Put the resourceVersion that was read in the patch, and retry or requeue on Conflict",
		[]rewrite{lockPatch},
	},
	finding.StaleRetry: {
		"Read the object and apply the change in every attempt",
		[]rewrite{invertReadTest, moveReadInside, readAgainInLoop, leaveToReconciler},
	},
	finding.StaleAfterWrite: {
		"Keep the object that the first write returns, and write that",
		[]rewrite{keepResult},
	},
	finding.LostMutation: {
		"Apply the change after the read or write that resets the object, and take a patch's base before it",
		[]rewrite{takeBaseEarlier, editAfterReset},
	},
	finding.FailedWriteResult: {
		"Use a call's result only when it succeeded; keep the old object, or read the stored one",
		[]rewrite{invertReadTest, readExisting, keepOldObject, useSentObject, logAfterRead, returnOnFailure},
	},
	finding.StaleOverwrite: {
		"Apply the change to the fresh object and write that, instead of copying its resourceVersion", nil,
	},
	finding.StalePrecondition: {
		"Repeat the check on the fresh object in every attempt", nil,
	},
}

// Advice says what to do about a finding of the rule.
func Advice(rule string) string { return rules[rule].advice + "." }

func advice(rule string, reason error) string {
	if errors.Is(reason, errShape) {
		return Advice(rule)
	}
	return Advice(rule) + " No automatic fix: " + reason.Error() + "."
}
