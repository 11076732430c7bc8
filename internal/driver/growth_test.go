//go:build linux || darwin

package driver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// childVariable makes the test binary analyse a folder and exit, so that the
// system can say what that took.
const childVariable = "CONFLICTLINT_GROWTH_DIR"

func TestMain(m *testing.M) {
	dir := os.Getenv(childVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	result, err := Run(context.Background(), Config{Dir: dir, Fixes: true})
	if err != nil || len(result.Errors) > 0 || len(result.Findings()) == 0 {
		fmt.Println("want findings and no errors, got", err, result)
		os.Exit(1)
	}
	for _, p := range result.Packages {
		if len(p.Problems) > 0 {
			fmt.Println("not analysed in full:", p.Problems[0])
			os.Exit(1)
		}
	}
}

const generatedImports = `
import (
	"context"
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

var _, _, _ = fmt.Errorf, log.Fatal, metav1.Now
`

const (
	parameters = "(ctx context.Context, pods typed.PodInterface, n int) error"
	readPod    = "pod, err := pods.Get(ctx, \"web\", metav1.GetOptions{})\nif err != nil { return err }\n"
	writePod   = "pod.Spec.Hostname = \"a\"\n_, err = pods.Update(ctx, pod, metav1.UpdateOptions{})\n"
)

func writer(name string) string {
	return "func " + name + parameters + " {\n" + readPod + writePod + "return err\n}\n"
}

func caller(name, callee string) string {
	return "func " + name + parameters + " {\nif err := " + callee + "(ctx, pods, n); err != nil { return fmt.Errorf(\"step: %w\", err) }\nreturn nil\n}\n"
}

func fatalCaller(name, callee string) string {
	return "func " + name + "(ctx context.Context, pods typed.PodInterface) {\nif err := " + callee + "(ctx, pods, 1); err != nil { log.Fatal(err) }\n}\n"
}

func repeat(n int, part func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(part(i))
	}
	return text.String()
}

func source(name, imports, code string) string {
	return "-- " + name + "/code.go --\npackage " + name + "\n" + imports + generatedImports + code
}

// importTree makes packages that each call the write of their parent. With one
// child to a parent they form a chain.
func importTree(children int) func(n int) string {
	return func(n int) string {
		return repeat(n, func(i int) string {
			if i == 0 {
				return source("p0", "", writer("Write")+fatalCaller("Start", "Write"))
			}
			parent := fmt.Sprintf("import parent \"example.com/fixtures/p%d\"", (i-1)/children)
			return source(fmt.Sprint("p", i), parent, writer("Write")+fatalCaller("Start", "parent.Write"))
		})
	}
}

// Each shape gives an archive of n parts.
var shapes = []struct {
	name     string
	n        int
	generate func(n int) string
}{
	{"packages", 200, importTree(4)},
	{"imports", 100, importTree(1)},
	{"functions", 1000, func(n int) string {
		return source("p", "", repeat(n, func(i int) string {
			return writer(fmt.Sprint("write", i)) + fatalCaller(fmt.Sprint("Start", i), fmt.Sprint("write", i))
		}))
	}},
	{"branches", 1500, func(n int) string {
		branch := func(i int) string {
			return fmt.Sprintf("if n%%%d == 1 { pod.Labels[\"k%d\"] = \"v\" } else if err != nil { log.Print(err) }\n", i+2, i)
		}
		return source("p", "", "func write"+parameters+" {\n"+readPod+repeat(n/2, branch)+writePod+repeat(n/2, branch)+"return err\n}\n"+fatalCaller("Start", "write"))
	}},
	{"implementations", 200, func(n int) string {
		method := func(i int) string {
			return fmt.Sprintf("type S%d struct{ Next Step }\nfunc (s S%[1]d) Run", i) + parameters +
				" {\nif n > 0 { return s.Next.Run(ctx, pods, n-1) }\n" + readPod + writePod + "return err\n}\n"
		}
		return source("p", "", "type Step interface{ Run"+parameters+" }\nvar First Step\n"+repeat(n, method)+fatalCaller("Start", "First.Run"))
	}},
	{"depth", 190, func(n int) string {
		chain := repeat(n, func(i int) string { return caller(fmt.Sprint("step", i+1), fmt.Sprint("step", i)) })
		return source("p", "", writer("step0")+chain+fatalCaller("Start", fmt.Sprint("step", n)))
	}},
}

// BenchmarkGrowth reports how many times the CPU time and the peak memory of a
// cold run grow with ten times the code. It also logs the time for one part,
// which is that of loading the libraries.
func BenchmarkGrowth(b *testing.B) {
	const allowed = 12
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			for b.Loop() {
				fixed, _ := measure(b, shape.generate(1))
				smallTime, smallPeak := measure(b, shape.generate(shape.n))
				largeTime, largePeak := measure(b, shape.generate(10*shape.n))
				timeRatio, peakRatio := largeTime/smallTime, largePeak/smallPeak
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(timeRatio, "cpu-x")
				b.ReportMetric(peakRatio, "memory-x")
				b.Logf("CPU-s at 1, %d and %d: %.2f, %.2f, %.2f; MB: %.0f, %.0f", shape.n, 10*shape.n, fixed, smallTime, largeTime, smallPeak, largePeak)
				if timeRatio > allowed || peakRatio > allowed {
					b.Errorf("time grew %.1f times and memory %.1f times", timeRatio, peakRatio)
				}
			}
		})
	}
}

// measure returns the least CPU seconds of three runs, and the highest peak in MB.
func measure(b *testing.B, archive string) (seconds, peak float64) {
	dir := kubernetesProject(b, archive)
	var times []time.Duration
	for range 3 {
		child := exec.CommandContext(b.Context(), os.Args[0])
		child.Env = fixturesEnv(childVariable + "=" + dir)
		if output, err := child.CombinedOutput(); err != nil {
			b.Fatalf("%v: %.2000s", err, output)
		}
		times = append(times, child.ProcessState.UserTime()+child.ProcessState.SystemTime())
		resident := float64(child.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		if runtime.GOOS == "linux" {
			resident *= 1024
		}
		peak = max(peak, resident/1e6)
	}
	return slices.Min(times).Seconds(), peak
}
