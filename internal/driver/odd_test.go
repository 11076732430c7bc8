package driver

import (
	"testing"

	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

// expectNoCrash lowers, checks and fixes what patterns name and all their imports.
func expectNoCrash(t *testing.T, dir string, patterns ...string) {
	r := newRun(Config{Dir: dir, Patterns: patterns, Env: fixturesEnv(), Fixes: true})
	r.allFirstParty = true
	result, err := r.start(t.Context())
	loadtest.Must(t, err)
	expectSound(t, result, true)
}

func expectSound(t *testing.T, result *Result, mayReachLimits bool) {
	t.Helper()
	if len(result.Errors) > 0 || len(result.Packages) == 0 {
		t.Errorf("%d packages, errors: %v", len(result.Packages), result.Errors)
	}
	for _, p := range result.Packages {
		for _, problem := range p.Problems {
			t.Logf("%s: %s: %s", problem.Span, problem.Function, problem.Message)
			if problem.Crash || !mayReachLimits {
				t.Fail()
			}
		}
	}
	t.Logf("%d packages, %d findings", len(result.Packages), len(result.Findings()))
}

func TestNoCrashOnPartOfTheStandardLibrary(t *testing.T) {
	t.Parallel()
	expectNoCrash(t, fixtures, "regexp", "maps", "context")
}

func TestOddControlFlowRoundAWrite(t *testing.T) {
	t.Parallel()
	result := mustRun(t, Config{Env: fixturesEnv(), Fixes: true, Dir: kubernetesProject(t, `
-- odd/odd.go --
package odd

import (
	"context"
	"iter"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Job struct {
	ctx  context.Context
	pods typed.PodInterface
	pod  *corev1.Pod
}

func (j *Job) Even(n int) error {
	if n == 0 {
		_, err := j.pods.Update(j.ctx, j.pod, metav1.UpdateOptions{})
		return err
	}
	return j.odd(n - 1)
}

func (j *Job) odd(n int) (err error) {
	defer func() { err = j.Even(n - 2) }()
	return j.Even(n - 1)
}

func (j *Job) Irreducible(late bool) (err error) {
	if late {
		goto test
	}
write:
	_, err = j.pods.Update(j.ctx, j.pod, metav1.UpdateOptions{})
test:
	if err != nil {
		goto write
	}
	select {}
}

func (j *Job) Labelled(names iter.Seq[string]) error {
outer:
	for range 3 {
		for name := range names {
			pod, err := j.pods.Get(j.ctx, name, metav1.GetOptions{})
			if err != nil {
				break outer
			}
			defer func() { _ = recover() }()
			if _, err = j.pods.Update(j.ctx, pod, metav1.UpdateOptions{}); err != nil {
				continue outer
			}
			return err
		}
	}
	return nil
}

type chain[T any] struct{ next *chain[T] }

func (c *chain[T]) run(value T, write func(T) (T, error)) (T, error) {
	if c.next != nil {
		return c.next.run(value, write)
	}
	return write(value)
}

func (j *Job) Generic() {
	j.pod, _ = new(chain[*corev1.Pod]).run(j.pod, func(pod *corev1.Pod) (*corev1.Pod, error) {
		return j.pods.Update(j.ctx, pod, metav1.UpdateOptions{})
	})
}
`)})
	expectSound(t, result, false)
	if writes := result.Packages[0].Writes; len(writes) != 4 {
		t.Errorf("want the 4 writes, got %v", writes)
	}
}
