package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Getenv returns the value of a variable in env, where the last entry wins.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

func (w *workspace) environment() []string {
	work := w.file
	if filepath.Base(work) == "go.mod" {
		work = "off"
	}
	// PWD keeps the spelling of a path that leads through a symbolic link.
	return append(slices.Clip(w.cfg.Env), "PWD="+w.dir(), "GOWORK="+work, "GO111MODULE=on")
}

func (w *workspace) buildFlags() []string {
	// A profile would make the go command list each dependency once per program.
	flags := []string{"-pgo=off", "-buildvcs=false"}
	if len(w.cfg.Tags) > 0 {
		flags = append(flags, "-tags="+strings.Join(w.cfg.Tags, ","))
	}
	return flags
}

func (w *workspace) runGo(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = w.dir(), w.environment()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return stdout.Bytes(), nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the go command is not on the PATH, and conflictlint needs it to list packages")
	case stderr.Len() > 0:
		return nil, errors.New(withoutDownloads(stderr.String()))
	default:
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
}

func withoutDownloads(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	last := len(lines) - 1
	isDownload := func(line string) bool { return strings.HasPrefix(line, "go: downloading ") }
	return strings.Join(append(slices.DeleteFunc(slices.Clone(lines[:last]), isDownload), lines[last]), "\n")
}

// toolchain holds the settings of the go command that decide which files are
// built. They are asked for on every run, because version managers, toolchain
// directives and `go env -w` all change them without a trace.
type toolchain map[string]string

func (w *workspace) readToolchain(ctx context.Context) (toolchain, error) {
	output, err := w.runGo(ctx, "env", "-json", "GOVERSION", "GOROOT", "GOMODCACHE", "GOFLAGS", "GOEXPERIMENT",
		"GOFIPS140", "GODEBUG", "CGO_ENABLED", "CC", "GOOS", "GOARCH", "GO386", "GOAMD64", "GOARM", "GOARM64",
		"GOMIPS", "GOMIPS64", "GOPPC64", "GORISCV64", "GOWASM")
	if err != nil {
		return nil, err
	}
	var t toolchain
	if err := json.Unmarshal(output, &t); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	return t, nil
}

// writeOverlay writes the overlay into a new folder, in the form that the go
// command's -overlay flag takes, and returns that flag.
func writeOverlay(dir string, overlay map[string][]byte) (string, error) {
	replace := map[string]string{}
	for name, text := range overlay {
		replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		if err := os.WriteFile(replace[name], text, 0o600); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return "-overlay=" + name, os.WriteFile(name, index, 0o600)
}
