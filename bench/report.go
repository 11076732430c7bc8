package main

import (
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"
)

// report prints one table. The first result is the yardstick.
func report(out io.Writer, p *project, results []result) error {
	scenarios := []struct {
		name   string
		usage  func(result) usage
		target float64 // how many times less CPU conflictlint must need
	}{
		{"cold", func(r result) usage { return r.cold }, 30},
		{"edited", func(r result) usage { return r.edited }, 3},
		{"unchanged", func(r result) usage { return r.unchanged }, 2},
	}
	fmt.Fprintf(out, "%s, %d cores, %s; edited: %s in %s\n\n", p.name, runtime.NumCPU(), runtime.Version(), p.function, p.file)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "run\ttool\twall s\tCPU s\tpeak MB\twall ratio\tCPU ratio\tmemory ratio\t")
	for _, s := range scenarios {
		base := s.usage(results[0])
		for _, r := range results {
			u, note := s.usage(r), ""
			switch {
			case s.name == "cold" && r.coldReused:
				note = "from an earlier run"
			case r.tool == subject && u.CPU.Seconds()*s.target <= base.CPU.Seconds():
				note = fmt.Sprintf("target 1/%g met", s.target)
			case r.tool == subject:
				note = fmt.Sprintf("target 1/%g MISSED", s.target)
			}
			fmt.Fprintf(table, "%s\t%s\t%.2f\t%.2f\t%d\t%s\t%s\t%s\t%s\n", s.name, r.tool, u.Wall.Seconds(), u.CPU.Seconds(), u.Peak/1e6,
				ratio(u.Wall.Seconds(), base.Wall.Seconds()), ratio(u.CPU.Seconds(), base.CPU.Seconds()), ratio(float64(u.Peak), float64(base.Peak)), note)
		}
	}
	return table.Flush()
}

func ratio(value, base float64) string {
	if value < base {
		return fmt.Sprintf("1/%.1f", base/value)
	}
	return fmt.Sprintf("%.1f", value/base)
}
