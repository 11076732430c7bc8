// Package loadtest writes small projects for the tests of loading and caching.
package loadtest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// Project writes a txtar archive into a new folder.
func Project(t testing.TB, archive string) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, archive)
	return dir
}

// Write adds the files of a txtar archive to dir.
func Write(t testing.TB, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, file.Name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		Must(t, os.WriteFile(path, file.Data, 0o666))
	}
}

// Settle waits until the files just written are old enough for their times to
// be trusted.
func Settle() { time.Sleep(30 * time.Millisecond) }

// Env returns the environment with extra, and with nothing that would reach the
// network or change what a project means.
func Env(extra ...string) []string {
	env := append(os.Environ(), "GOPROXY=off", "GOFLAGS=-buildvcs=false", "GOWORK=", "GOTOOLCHAIN=local",
		"CONFLICTLINT_LOADER=", "CONFLICTLINT_CACHE=off")
	return append(env, extra...)
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
