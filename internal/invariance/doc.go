// Package invariance holds only tests: the verdict on each fixture must survive
// rewrites that keep its meaning. They show that a rule follows what code does,
// and not how a fixture happens to spell it.
//
//	go test ./internal/invariance -seed 7 -keep /tmp/variants
//
// tries other combinations, and keeps the rewritten module for a closer look.
package invariance
