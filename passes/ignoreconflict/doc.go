// Package ignoreconflict reports Kubernetes writes whose 409 is lost: swallowed,
// dropped, hidden from the code that tests for it, or made terminal.
//
// Its rules are swallowed-conflict, dropped-write-error, masked-conflict,
// wrong-predicate and terminal-conflict.
package ignoreconflict
