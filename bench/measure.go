package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const subject = "conflictlint"

type tool struct {
	name         string
	command      []string
	findingsCode int
	// failureMark in the output tells code that did not load from findings.
	failureMark string
}

// usage includes child processes.
type usage struct {
	Wall, CPU time.Duration
	Peak      int64 // bytes resident in the largest process
}

type result struct {
	tool                    string
	cold, edited, unchanged usage
	coldReused              bool
}

func (t tool) measureAll(ctx context.Context, p *project, o options) (r result, err error) {
	r.tool = t.name
	caches := filepath.Join(o.work, "caches", strings.ReplaceAll(t.name, " ", "-"))
	measure := func(scenario string, runs int, prepare func() error) (usage, error) {
		var all []usage
		for range runs {
			if err := prepare(); err != nil {
				return usage{}, err
			}
			u, err := t.measure(ctx, p.dir, caches)
			if err != nil {
				return usage{}, err
			}
			fmt.Fprintf(os.Stderr, "%s, %s: %.2f CPU-s\n", t.name, scenario, u.CPU.Seconds())
			all = append(all, u)
		}
		return median(all), nil
	}

	record := filepath.Join(caches, "cold.json")
	if text, err := os.ReadFile(record); err == nil && o.reuseCold && t.name != subject {
		r.coldReused = json.Unmarshal(text, &r.cold) == nil
	}
	if !r.coldReused {
		runs := 1
		if t.name == subject {
			runs = o.runs
		}
		if r.cold, err = measure("cold", runs, func() error { return os.RemoveAll(caches) }); err != nil {
			return r, err
		}
		if err = save(record, r.cold); err != nil {
			return r, err
		}
	}
	if r.edited, err = measure("edited", o.runs, p.edit); err != nil {
		return r, err
	}
	r.unchanged, err = measure("unchanged", o.runs, func() error { return nil })
	return r, err
}

func (t tool) measure(ctx context.Context, dir, caches string) (usage, error) {
	cmd := exec.CommandContext(ctx, t.command[0], slices.Concat(t.command[1:], []string{"./..."})...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOPROXY=off") // a download would be timed too
	for _, name := range []string{"GOCACHE", "STATICCHECK_CACHE", "GOLANGCI_LINT_CACHE", "CONFLICTLINT_CACHE"} {
		cmd.Env = append(cmd.Env, name+"="+filepath.Join(caches, name))
	}
	start := time.Now()
	output, err := cmd.CombinedOutput()
	wall := time.Since(start)
	state := cmd.ProcessState
	if err != nil && (state.ExitCode() != t.findingsCode || t.failureMark != "" && bytes.Contains(output, []byte(t.failureMark))) {
		return usage{}, fmt.Errorf("%w (the checkout must build, with its modules downloaded)\n%s", err, output)
	}
	return usage{Wall: wall, CPU: state.UserTime() + state.SystemTime(), Peak: peakMemory(state)}, nil
}

// median goes by CPU time, but keeps the highest peak.
func median(all []usage) usage {
	slices.SortFunc(all, func(a, b usage) int { return cmp.Compare(a.CPU, b.CPU) })
	middle := all[len(all)/2]
	for _, u := range all {
		middle.Peak = max(middle.Peak, u.Peak)
	}
	return middle
}

func save(name string, u usage) error {
	text, err := json.Marshal(u)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, text, 0o666)
}
