// Package fixturetest runs the engine on code that uses the real Kubernetes
// libraries, and compares the findings with the code's want comments.
//
// Loading those libraries costs more than checking any amount of fixtures, so a
// test puts all its code in one module and loads that once.
package fixturetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// ModulePath is the path of the fixture module, and of each Project.
const ModulePath = "example.com/fixtures"

// Dir returns the folder of the fixture module, whose dependencies it downloads.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := prepare()
	loadtest.Must(t, err)
	return dir
}

var prepare = sync.OnceValues(func() (string, error) {
	modFile, err := goCommand("", "env", "GOMOD")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(filepath.Dir(modFile), "testdata")
	_, err = goCommand(dir, "mod", "download")
	return dir, err
})

func goCommand(dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "GOWORK=off"), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// Project writes a txtar archive as a new module that requires what the fixture
// module requires.
func Project(t testing.TB, archive string) string {
	t.Helper()
	dir := loadtest.Project(t, archive)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(Dir(t), name))
		loadtest.Must(t, err)
		loadtest.Must(t, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	return dir
}

// Env is the environment for loading the fixture module or a Project.
func Env() []string { return loadtest.Env("GOWORK=off") }

// Run analyses without a cache, and ends the test unless all was loaded and
// analysed in full.
func Run(t testing.TB, cfg driver.Config) *driver.Result {
	t.Helper()
	cfg.Env = Env()
	result, err := driver.Run(t.Context(), cfg)
	loadtest.Must(t, err)
	var faults []string
	for _, err := range result.Errors {
		faults = append(faults, err.Error())
	}
	for _, pkg := range result.Packages {
		for _, p := range pkg.Problems {
			faults = append(faults, fmt.Sprintf("%s: %s: %s", p.Span, p.Function, p.Message))
		}
	}
	if len(faults) > 0 {
		t.Fatalf("not analysed in full:\n%s", strings.Join(faults, "\n"))
	}
	return result
}
