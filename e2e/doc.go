// Package e2e shows on a real API server that faulty code fails before -fix and
// works after it. A fake client would prove nothing: client-go's never returns
// Conflict. The code runs as a program behind a proxy, which plays the rival
// writer and loses responses, so the code needs no hook for the test.
package e2e
