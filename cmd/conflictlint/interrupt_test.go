//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// The baseline is a pipe that never delivers, so only the signal can end the run.
func TestInterruptEndsABlockedRun(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "b.json")
	loadtest.Must(t, syscall.Mkfifo(pipe, 0o600))
	var output strings.Builder
	cmd := commandIn(dir, "-json", "-baseline", pipe)
	cmd.Stdout, cmd.Stderr = &output, &output
	loadtest.Must(t, cmd.Start())

	// This returns once the command has opened the other end.
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	loadtest.Must(t, err)
	defer writer.Close()
	loadtest.Must(t, cmd.Process.Signal(os.Interrupt))

	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || output.String() != "conflictlint: interrupted\n" {
		t.Errorf("got %v and %q", err, &output)
	}
}
