// Package retryall reports retries of Kubernetes writes that are themselves
// wrong: they repeat a write that can never succeed, or their outcome does not
// decide what follows.
//
// Its rules are retry-any-error, retry-result-ignored, retry-hides-cause,
// effect-in-retry and handwritten-retry.
package retryall
