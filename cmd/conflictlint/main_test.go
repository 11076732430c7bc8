package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// cache is shared by all tests, so that the libraries' declarations load once.
var cache string

func TestMain(m *testing.M) {
	testscript.Main(withCache{m}, map[string]func(){"conflictlint": main})
}

type withCache struct{ *testing.M }

func (m withCache) Run() int {
	var err error
	if cache, err = os.MkdirTemp("", "conflictlint-cache"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(cache)
	return m.M.Run()
}

func TestScripts(t *testing.T) {
	// A script has no home folder, so it needs the go command's settings spelled out.
	out, err := exec.Command("go", "env", "-json",
		"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOTOOLCHAIN").Output()
	loadtest.Must(t, err)
	var goEnv map[string]string
	loadtest.Must(t, json.Unmarshal(out, &goEnv))
	project, err := txtar.ParseFile("testdata/project.txtar")
	loadtest.Must(t, err)
	project.Files = append(project.Files, moduleFiles(t)...)

	// The scripts run offline, and a workspace needs the go.mod files of the whole module graph.
	dir := loadtest.Project(t, string(txtar.Format(project)))
	graph := exec.Command("go", "mod", "graph")
	graph.Dir, graph.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := graph.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", graph, err, out)
	}
	if out, err := commandIn(dir, "-writes").CombinedOutput(); err != nil {
		t.Fatalf("the sample project does not load: %v\n%s", err, out)
	}

	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("CONFLICTLINT_CACHE", cache)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"replace": replace,
			"project": func(ts *testscript.TestScript, _ bool, _ []string) {
				for _, file := range project.Files {
					ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(file.Name)), 0o777))
					ts.Check(os.WriteFile(ts.MkAbs(file.Name), file.Data, 0o666))
				}
			},
		},
	})
}

// moduleFiles returns the go.mod and go.sum of the fixtures, which require the
// real Kubernetes libraries, and downloads those.
func moduleFiles(t *testing.T) []txtar.File {
	t.Helper()
	var files []txtar.File
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(fixturetest.Dir(t), name))
		loadtest.Must(t, err)
		files = append(files, txtar.File{Name: name, Data: data})
	}
	return files
}

func commandIn(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("conflictlint", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "CONFLICTLINT_CACHE="+cache, "GOWORK=off")
	return cmd
}

// exits is "exec" for one exit code: exits CODE PROGRAM ARGS...
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// replace edits a file: replace FILE OLD NEW. The texts may hold Go escapes.
func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	unescape := func(text string) string {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return text
	}
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o666))
}
