// Package staleobject reports Kubernetes writes of the wrong object: one that is
// out of date, has lost its edit, or is the empty result of a failed call.
//
// Its rules are stale-retry, stale-after-write, lost-mutation,
// failed-write-result, stale-overwrite and stale-precondition.
package staleobject
