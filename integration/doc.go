// Package integration runs conflictlint through each program that it plugs
// into. The tests take their commands from docs/integrations.md, so that the page
// cannot go stale. It is a module of its own because it needs more than Go, and
// takes minutes.
package integration
