package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

// A score counts one project, or all.
type score struct {
	name                             string
	right, wrong, unsure, unlabelled int // findings
	found, faults                    int // labelled default faults
	writes, unknown                  int
}

// judge prints each difference between the outcome and the labels. Where labels
// overlap, a bug counts before a fine site.
func judge(out io.Writer, name string, labels []label, o outcome) score {
	s := score{name: name, writes: o.writes, unknown: o.unknown}
	for _, f := range o.findings {
		labelled := func(verdict string) bool {
			return slices.ContainsFunc(labels, func(l label) bool { return l.verdict == verdict && l.covers(f) })
		}
		switch {
		case labelled(bug):
			s.right++
		case labelled(fine):
			s.wrong++
			fmt.Fprintf(out, "FALSE ALARM %s/%s:%d %s\n", name, f.file, f.line, f.rule)
		case labelled(unsure):
			s.unsure++
		default:
			s.unlabelled++
			fmt.Fprintf(out, "UNLABELLED %s/%s:%d %s\n", name, f.file, f.line, f.rule)
		}
	}
	for _, l := range labels {
		if l.verdict != bug || l.tier != "default" {
			continue
		}
		s.faults++
		if slices.ContainsFunc(o.findings, l.covers) {
			s.found++
		} else {
			fmt.Fprintf(out, "MISSED %s/%s:%d %s\n", name, l.spans[0].file, l.spans[0].first, l.rules)
		}
	}
	return s
}

// printTable counts an unlabelled finding against precision, and leaves out an unsure one.
func printTable(out io.Writer, scores []score) error {
	total := score{name: "total"}
	for _, s := range scores {
		total = score{
			total.name, total.right + s.right, total.wrong + s.wrong, total.unsure + s.unsure, total.unlabelled + s.unlabelled,
			total.found + s.found, total.faults + s.faults, total.writes + s.writes, total.unknown + s.unknown,
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nPROJECT\tFINDINGS\tRIGHT\tWRONG\tUNSURE\tUNLABELLED\tPRECISION\tFOUND\tRECALL\tWRITES\tUNKNOWN")
	for _, s := range append(slices.Clone(scores), total) {
		counted := s.right + s.wrong + s.unlabelled
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%s\t%d/%d\t%s\t%d\t%s\n", s.name, counted+s.unsure, s.right, s.wrong, s.unsure, s.unlabelled,
			percent(s.right, counted), s.found, s.faults, percent(s.found, s.faults), s.writes, percent(s.unknown, s.writes))
	}
	return table.Flush()
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}
