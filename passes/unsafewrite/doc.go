// Package unsafewrite reports Kubernetes writes that have no way forward after a
// 409, or that lack the resourceVersion which would cause one.
//
// Its rules are create-no-fallback, update-no-retry, replayed-update,
// missing-version and unlocked-patch.
package unsafewrite
