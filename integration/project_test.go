package integration

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// release is the tag of the clone.
const release = "v0.1.0"

var (
	// home holds the clone, the projects beside it and the tools' caches.
	home string
	// clone is a repository with the files of this checkout, saved or not in git.
	clone string
	// command is conflictlint, built from the clone.
	command string
)

func TestMain(m *testing.M) {
	if err := setUp(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(home)
	m.Run()
}

func setUp() (err error) {
	if home, err = os.MkdirTemp("", "routes"); err != nil {
		return err
	}
	if home, err = filepath.EvalSymlinks(home); err != nil {
		return err
	}
	clone, command = filepath.Join(home, "conflictlint"), filepath.Join(home, "reference", "conflictlint")
	cmd := exec.Command("bash", "-euo", "pipefail", "-c", `
		mkdir "$1"
		git ls-files -z --cached --others --exclude-standard |
			while IFS= read -r -d '' file; do if [ -e "$file" ]; then printf '%s\0' "$file"; fi; done |
			tar -c --null -T - | tar -x -C "$1"
		cd "$1"
		git init -q -b main && git add -A && git commit -qm clone && git tag "$2"
		go build -o "$3" ./cmd/conflictlint
		go -C examples/operator list -deps ./... >/dev/null`, "bash", clone, release, command)
	cmd.Dir, cmd.Env = "..", environment()
	if out, err := cmd.CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("cannot set up the clone: %w\n%s", err, out), os.RemoveAll(home))
	}
	return nil
}

// environment keeps the tests from the user's git settings and tool caches, and
// git from the network. The Go caches are shared, since they save minutes.
func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"GITHUB_", "CONFLICTLINT_", "GIT_DIR=", "GIT_INDEX_FILE=", "GIT_WORK_TREE=", "MAKE"},
			func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	return append(env,
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"GOFLAGS=-buildvcs=auto", "GOWORK=off", "NO_COLOR=1",
		"CONFLICTLINT_CACHE="+filepath.Join(home, "cache", "conflictlint"),
		"GOLANGCI_LINT_CACHE="+filepath.Join(home, "cache", "golangci-lint"),
		"STATICCHECK_CACHE="+filepath.Join(home, "cache", "staticcheck"),
		"PRE_COMMIT_HOME="+filepath.Join(home, "cache", "pre-commit"),
	)
}

// project is a folder beside the clone, and the shell that a user has there.
type project struct {
	t   *testing.T
	dir string
	bin string // GOBIN, first on the PATH
	env []string
}

// newProject returns a git repository that holds the sample operator.
func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{t: t, dir: sibling(t, "project"), bin: t.TempDir()}
	p.env = append(environment(), "GOBIN="+p.bin, "PATH="+p.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	p.must("cp -R ../conflictlint/examples/operator/. . && git init -q -b main && git add -A && git commit -qm sample")
	return p
}

func sibling(t *testing.T, name string) string {
	t.Helper()
	dir, err := os.MkdirTemp(home, name) //nolint:usetesting // the blocks need ../conflictlint
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// step runs a subtest, and then undoes its changes to tracked files and settings.
func (p *project) step(name string, test func(t *testing.T, p *project)) {
	p.t.Run(name, func(t *testing.T) {
		sub := *p
		sub.t, sub.env = t, slices.Clone(p.env)
		defer sub.must("git checkout -q . && rm -f .conflictlint.yaml")
		test(t, &sub)
	})
}

func (p *project) setenv(entries ...string) { p.env = append(p.env, entries...) }

type outcome struct {
	stdout, stderr string
	exit           int
}

func (o outcome) output() string { return o.stdout + o.stderr }

// run gives a script to bash, which stops at the first command that fails.
func (p *project) run(script string) outcome {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(p.t.Context(), "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, p.env, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (p *project) expect(exit int, script string) outcome {
	p.t.Helper()
	o := p.run(script)
	if o.exit != exit {
		p.t.Fatalf("exit code %d, want %d, from\n%s\n\n%s", o.exit, exit, script, o.output())
	}
	return o
}

// must runs a script that has to succeed, and returns what it prints.
func (p *project) must(script string) string {
	p.t.Helper()
	return strings.TrimSpace(p.expect(0, script).stdout)
}

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(data)
}

func (p *project) write(name, text string) {
	p.t.Helper()
	name = filepath.Join(p.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		p.t.Fatal(err)
	}
}

// edit replaces the only occurrence of old in a file.
func (p *project) edit(name, old, replacement string) {
	p.t.Helper()
	text := p.read(name)
	if n := strings.Count(text, old); n != 1 {
		p.t.Fatalf("%s has %q %d times, want once", name, old, n)
	}
	p.write(name, strings.Replace(text, old, replacement, 1))
}

func wantText(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("want %q in:\n%s", text, got)
		}
	}
}
