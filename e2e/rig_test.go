package e2e

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const subject = "subject"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runIn(t *testing.T, dir string, command ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "CONFLICTLINT_CACHE="+t.TempDir())
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 3) {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	if len(out) > 0 {
		t.Logf("%s", out)
	}
}

// build compiles a program of testdata as it is, and again after -fix.
func build(t *testing.T, name string) (before, after string) {
	t.Helper()
	bin, dir := t.TempDir(), t.TempDir()
	linter, before, after := filepath.Join(bin, "conflictlint"), filepath.Join(bin, "before"), filepath.Join(bin, "after")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))))
	for _, file := range []string{"go.mod", "go.sum"} {
		if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
			data, err := os.ReadFile(file)
			must(t, err)
			must(t, os.WriteFile(filepath.Join(dir, file), data, 0o600))
		}
	}
	runIn(t, "..", "go", "build", "-buildvcs=false", "-o", linter, "./cmd/conflictlint")
	runIn(t, dir, "go", "build", "-o", before, ".")
	runIn(t, dir, linter, "-fix")
	runIn(t, dir, "go", "build", "-o", after, ".")
	return before, after
}

// A rig runs one subcommand in a namespace of its own, behind a proxy.
type rig struct {
	*testing.T
	program, command string
	key              client.ObjectKey

	// ahead runs before write number n, counted from 1, reaches the server. It
	// says whether the write goes on.
	ahead func(n int) bool
	// lose, if set, runs once the first write is stored, whose response is then lost.
	lose func()

	writes  atomic.Int64
	started sync.WaitGroup
	process *exec.Cmd
	output  bytes.Buffer
}

func newRig(t *testing.T, program, command string) *rig {
	t.Helper()
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
	must(t, direct.Create(t.Context(), ns))
	return &rig{T: t, program: program, command: command, key: client.ObjectKey{Namespace: ns.Name, Name: subject}}
}

func (r *rig) start() {
	r.Helper()
	target, err := url.Parse(server.Host)
	must(r.T, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(server)
	must(r.T, err)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.serve(proxy, w, req) }))
	r.Cleanup(front.Close)
	r.process = exec.CommandContext(r.Context(), r.program, front.URL, r.key.Namespace, r.command)
	r.process.Stdout, r.process.Stderr = &r.output, &r.output
	r.started.Add(1)
	defer r.started.Done()
	must(r.T, r.process.Start())
}

func (r *rig) serve(proxy http.Handler, w http.ResponseWriter, req *http.Request) {
	r.started.Wait()
	if req.Method != http.MethodGet && !req.URL.Query().Has("dryRun") {
		n := int(r.writes.Add(1))
		if r.ahead != nil && !r.ahead(n) {
			_, _ = io.Copy(io.Discard, req.Body) // only then does the server notice that the client has gone
			<-req.Context().Done()
			return
		}
		if r.lose != nil && n == 1 {
			proxy.ServeHTTP(httptest.NewRecorder(), req)
			r.lose()
			panic(http.ErrAbortHandler)
		}
	}
	proxy.ServeHTTP(w, req)
}

// succeeds runs the subcommand to its end.
func (r *rig) succeeds() bool {
	r.Helper()
	r.start()
	err := r.process.Wait()
	r.Logf("exit: %v; output: %s", err, &r.output)
	return err == nil
}

func (r *rig) meta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: r.key.Namespace, Name: subject}
}

// seed stores the ConfigMap.
func (r *rig) seed() {
	r.Helper()
	must(r.T, direct.Create(r.Context(), &corev1.ConfigMap{ObjectMeta: r.meta(), Data: map[string]string{"log": "seed;"}}))
}

func (r *rig) stored() *corev1.ConfigMap {
	r.Helper()
	cm := &corev1.ConfigMap{}
	must(r.T, direct.Get(r.Context(), r.key, cm))
	return cm
}

// edit changes a stored object as a rival would. It may run on any goroutine.
func edit[T client.Object](r *rig, obj T, change func(T)) {
	err := direct.Get(r.Context(), r.key, obj)
	if err == nil {
		change(obj)
		err = direct.Update(r.Context(), obj)
	}
	if err != nil {
		r.Errorf("the rival failed: %v", err)
	}
}

// race seeds the ConfigMap, and has a rival change it ahead of each of the first writes.
func (r *rig) race(first int, change func(*corev1.ConfigMap)) {
	r.seed()
	r.ahead = func(n int) bool {
		if n <= first {
			edit(r, &corev1.ConfigMap{}, change)
		}
		return true
	}
}

func sign(cm *corev1.ConfigMap) { cm.Data["log"] += "rival;" }
