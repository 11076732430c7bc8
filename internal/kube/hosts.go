package kube

// Style is the way in which a library runs a func argument.
type Style uint8

const (
	// Unseen is the style of a function that has no model.
	Unseen Style = iota
	// Inline runs it before returning, and returns its error.
	Inline
	// Spawn runs it on a goroutine.
	Spawn
	// Group runs it on a goroutine and keeps its error for a later Wait.
	Group
	// Timer runs it again and again.
	Timer
	// Pop runs it for each item of a queue.
	Pop
	// OnConflict repeats it after a Conflict.
	OnConflict
	// OnError repeats it after each error that the func argument before it accepts.
	OnError
	// Poll repeats it while it returns false and no error.
	Poll
	// Backoff repeats it after each error that is not marked permanent or refused by an option.
	Backoff
)

// Retries reports whether s may repeat an attempt that failed.
func (s Style) Retries() bool { return s >= OnConflict }

// Host describes a library function that runs a func argument.
type Host struct {
	Style Style
	// Endless is set for a retry that only its context or a stop channel ends.
	Endless bool
	// First is set when the attempt is the first func argument rather than the last.
	First bool
}

const (
	waitLib    = "k8s.io/apimachinery/pkg/util/wait"
	backoffLib = "github.com/cenkalti/backoff"
	retryGoLib = "github.com/avast/retry-go"
)

func defineHosts() {
	host := func(h Host, paths, names string) { define(Model{Host: &h}, paths, names) }
	host(Host{Style: OnConflict}, "k8s.io/client-go/util/retry", "RetryOnConflict")
	host(Host{Style: OnError}, "k8s.io/client-go/util/retry", "OnError")
	host(Host{Style: Poll}, waitLib, `Poll PollImmediate PollWithContext PollImmediateWithContext PollUntilContextTimeout
		ExponentialBackoff ExponentialBackoffWithContext`)
	host(Host{Style: Poll, Endless: true}, waitLib, `PollInfinite PollImmediateInfinite PollUntil PollImmediateUntil PollUntilWithContext
		PollImmediateUntilWithContext PollInfiniteWithContext PollImmediateInfiniteWithContext PollUntilContextCancel`)
	host(Host{Style: Backoff, First: true}, backoffLib, "Retry RetryNotify RetryWithData RetryNotifyWithData RetryNotifyWithTimer")
	host(Host{Style: Backoff, First: true}, retryGoLib, "Do DoWithData")
	host(Host{Style: Timer}, waitLib, `Until UntilWithContext Forever JitterUntil JitterUntilWithContext NonSlidingUntil
		NonSlidingUntilWithContext BackoffUntil BackoffUntilWithContext`)
	host(Host{Style: Timer}, "github.com/robfig/cron", "AddFunc")
	host(Host{Style: Pop}, toolsCache, "Pop")
	host(Host{Style: Spawn}, "sync", "Go")
	host(Host{Style: Spawn}, "time context", "AfterFunc")
	host(Host{Style: Spawn}, waitLib, "Start StartWithContext StartWithChannel")
	host(Host{Style: Group}, "golang.org/x/sync/errgroup", "Go")
	host(Host{Style: Inline}, "sync", "Do Range")
	host(Host{Style: Inline}, workqueue, "ParallelizeUntil")
	host(Host{Style: Inline}, "k8s.io/apimachinery/pkg/api/meta", "EachListItem")
	host(Host{Style: Inline}, "k8s.io/cli-runtime/pkg/resource", "Visit")
}

// RetryFilter reports whether s makes the option that picks the errors to retry.
func RetryFilter(s Symbol) bool { return unversioned(s.Package) == retryGoLib && s.Name == "RetryIf" }

// RetryLimit reports whether s makes the option that limits attempts or time, where zero means no limit.
func RetryLimit(s Symbol) bool {
	path := unversioned(s.Package)
	return path == retryGoLib && s.Name == "Attempts" || path == backoffLib && s.Name == "WithMaxElapsedTime"
}

// EndlessPolicy reports whether s makes a backoff policy that has no limit of its own.
func EndlessPolicy(s Symbol) bool {
	return s.Name == "NewConstantBackOff" && unversioned(s.Package) == backoffLib && s.Package != backoffLib+"/v5" ||
		s.Name == "UntilSucceeded" && unversioned(s.Package) == retryGoLib
}

// Bounds reports whether s puts a limit on a context or a backoff policy.
func Bounds(s Symbol) bool {
	return s.Package == "context" && (s.Name == "WithTimeout" || s.Name == "WithDeadline") ||
		unversioned(s.Package) == backoffLib && s.Name == "WithMaxRetries"
}

// TimeoutSentinel reports whether a global is the error with which a poll gives up.
func TimeoutSentinel(global string) bool {
	return global == waitLib+".ErrWaitTimeout" || global == "context.DeadlineExceeded"
}

// TransportSentinel reports whether a global is an error that leaves a request's outcome unknown.
func TransportSentinel(global string) bool {
	return global == "io.EOF" || global == "io.ErrUnexpectedEOF" || global == "context.DeadlineExceeded"
}
