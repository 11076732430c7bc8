package e2e

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var conflictMessage = regexp.MustCompile("already exists|the object has been modified")

// A scenario reports whether the program did the right thing.
type scenario func(*rig) bool

func alone(r *rig) bool {
	r.seed()
	return r.succeeds() && r.stored().Data["log"] == "seed;app;" && r.writes.Load() == 1
}

func beatsRival(r *rig) bool {
	r.race(2, sign)
	return r.succeeds() && r.stored().Data["log"] == "seed;rival;rival;app;"
}

func failsWhenOutrun(r *rig) bool {
	r.race(math.MaxInt, sign)
	return !r.succeeds() && strings.Contains(r.output.String(), "the object has been modified")
}

func survivesLostResponse(r *rig) bool {
	r.lose = func() {}
	return r.succeeds() && r.writes.Load() == 2
}

// refusesAfter loses the response of a write whose object a rival then changes.
func refusesAfter(tamper func(*rig)) scenario {
	return func(r *rig) bool {
		r.lose = func() { tamper(r) }
		if r.command == "replayedUpdate" {
			r.seed()
		}
		return !r.succeeds() && r.writes.Load() == 2 && conflictMessage.Match(r.output.Bytes())
	}
}

func refusesConfigMap(change func(*corev1.ConfigMap)) scenario {
	return refusesAfter(func(r *rig) { edit(r, &corev1.ConfigMap{}, change) })
}

// converges gives a controller two seconds after its first write has met a rival.
func converges(r *rig) bool {
	r.race(1, sign)
	r.start()
	defer func() {
		must(r.T, r.process.Process.Kill())
		r.Logf("exit: %v; output: %s", r.process.Wait(), &r.output)
	}()
	if !within(time.Minute, func() bool { return r.stored().Data["log"] != "seed;" }) {
		r.Fatal("the controller did not write")
	}
	within(2*time.Second, func() bool { return r.writes.Load() > 1 })
	return r.writes.Load() > 1 && within(time.Minute, func() bool { return r.stored().Data["log"] == "seed;rival;app;" })
}

func within(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// failsWhenCancelled interrupts the program in the middle of its write.
func failsWhenCancelled(r *rig) bool {
	r.seed()
	r.ahead = func(int) bool {
		if err := r.process.Process.Signal(os.Interrupt); err != nil {
			r.Error(err)
		}
		return false
	}
	return !r.succeeds() && strings.Contains(r.output.String(), "context canceled")
}

type test struct {
	command string
	// healed goes wrong before the fix, and kept goes right before it. After it, all go right.
	healed scenario
	kept   []scenario
}

func play(t *testing.T, before, after string, tests []test) {
	for _, test := range tests {
		t.Run(test.command, func(t *testing.T) {
			if test.healed(newRig(t, before, test.command)) {
				t.Error("the fault does not show before the fix")
			}
			if !test.healed(newRig(t, after, test.command)) {
				t.Error("the fault is still there after the fix")
			}
			for i, kept := range test.kept {
				if was, is := kept(newRig(t, before, test.command)), kept(newRig(t, after, test.command)); !was || !is {
					t.Errorf("kept scenario %d: right before the fix: %v; after it: %v", i, was, is)
				}
			}
		})
	}
}

func TestFixes(t *testing.T) {
	update := []scenario{alone, failsWhenOutrun}
	strangers := []scenario{
		refusesConfigMap(sign),
		refusesConfigMap(func(cm *corev1.ConfigMap) {
			cm.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: "other", UID: "other"}}
		}),
		refusesAfter(func(r *rig) {
			edit(r, &corev1.ConfigMap{}, func(cm *corev1.ConfigMap) { cm.Finalizers = []string{"example.com/hold"} })
			if err := direct.Delete(r.Context(), &corev1.ConfigMap{ObjectMeta: r.meta()}); err != nil {
				r.Error(err)
			}
		}),
	}
	before, after := build(t, "app")
	play(t, before, after, []test{
		{"updateTyped", func(r *rig) bool { return beatsRival(r) && r.output.String() == r.stored().Data["log"] }, update},
		{"updateDynamic", beatsRival, update},
		{"updateRuntime", beatsRival, update},
		{"updateListed", beatsRival, update},
		{"masked", beatsRival, update},
		{"staleRetry", beatsRival, update},
		{"lostMutation", beatsRival, []scenario{failsWhenOutrun}},
		{"retryResultIgnored", failsWhenOutrun, []scenario{alone, beatsRival}},
		{"retryAnyError", func(r *rig) bool {
			r.seed()
			return !r.succeeds() && r.writes.Load() == 1 && strings.Contains(r.output.String(), "is invalid")
		}, nil},
		{"staleAfterWrite", func(r *rig) bool {
			r.seed()
			return r.succeeds() && r.stored().Data["log"] == "seed;one;two;"
		}, nil},
		{"unlockedPatch", func(r *rig) bool {
			r.race(1, func(cm *corev1.ConfigMap) { cm.Finalizers = []string{"example.com/rival"} })
			return r.succeeds() && slices.Equal(r.stored().Finalizers, []string{"example.com/rival", "example.com/app"})
		}, nil},
		{"missingVersion", func(r *rig) bool {
			budget := &policyv1.PodDisruptionBudget{ObjectMeta: r.meta()}
			must(r.T, direct.Create(r.Context(), budget))
			return r.succeeds() && direct.Get(r.Context(), r.key, budget) == nil && budget.Spec.MinAvailable != nil
		}, []scenario{(*rig).succeeds}},
		{"wrongPredicate", func(r *rig) bool { r.seed(); return r.succeeds() }, []scenario{(*rig).succeeds}},
		{"failedWriteResult", func(r *rig) bool { r.seed(); return r.succeeds() }, []scenario{(*rig).succeeds}},
		{"createTyped", survivesLostResponse, strangers},
		{"createDynamic", survivesLostResponse, strangers},
		{"createCopied", survivesLostResponse, strangers},
		{"createNamespace", survivesLostResponse, nil},
		{"createRuntime", survivesLostResponse, []scenario{refusesAfter(func(r *rig) {
			edit(r, &corev1.Service{}, func(s *corev1.Service) { s.Spec.Ports[0].Port = 81 })
		})}},
		{"createDefaulted", survivesLostResponse, []scenario{refusesAfter(func(r *rig) {
			edit(r, &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "other" })
		})}},
		{"replayedUpdate", func(r *rig) bool { r.seed(); return survivesLostResponse(r) }, strangers},
		{"swallowed", converges, nil},
		{"dropped", converges, nil},
		{"terminal", converges, nil},
	})
}

func TestFixesOnAReleaseThatHidesCancellation(t *testing.T) {
	before, after := build(t, "cancelling")
	if failsWhenCancelled(newRig(t, before, "unguarded")) {
		t.Fatal("a plain RetryOnConflict reports the cancellation, so this release cannot show the guard")
	}
	kept := []scenario{alone, failsWhenOutrun, failsWhenCancelled}
	play(t, before, after, []test{{"noRetry", beatsRival, kept}, {"masked", beatsRival, kept}})
}
