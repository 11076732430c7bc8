package report

import (
	"bytes"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/load"
)

type jsonWrites struct {
	Writes []jsonWrite `json:"writes"`
	Errors []string    `json:"errors,omitempty"`
}

type jsonWrite struct {
	Posn     string         `json:"posn"`
	Package  string         `json:"package"`
	Function string         `json:"function"`
	Write    string         `json:"write"`
	Class    string         `json:"class"`
	Fates    []finding.Fate `json:"fates"`
}

// RenderWrites returns the writes with their fates, as JSON or else as a table.
func (p *Printer) RenderWrites(format Format, writes []finding.Write, errs []load.Error) ([]byte, error) {
	if format != JSON {
		return p.writesTable(writes)
	}
	doc := jsonWrites{Writes: []jsonWrite{}}
	for _, write := range writes {
		call := write.Call
		doc.Writes = append(doc.Writes, jsonWrite{call.Span.String(), call.Package, call.Function, call.Name, write.Class, fatesOf(write)})
	}
	for _, err := range errs {
		doc.Errors = append(doc.Errors, err.Error())
	}
	return marshal(doc)
}

func (p *Printer) writesTable(writes []finding.Write) ([]byte, error) {
	if len(writes) == 0 {
		return nil, nil
	}
	var out bytes.Buffer
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PLACE\tFUNCTION\tWRITE\t409\tFATE")
	for _, write := range writes {
		var fates []string
		for _, fate := range fatesOf(write) {
			fates = append(fates, string(fate))
		}
		row := []string{p.Place(write.Call.Span), write.Call.Function, write.Call.Name, write.Class, strings.Join(fates, ",")}
		for i, cell := range row {
			if row[i] = strings.ReplaceAll(Plain(cell), "\t", `\t`); cell == "" {
				row[i] = "-"
			}
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	err := table.Flush()
	return out.Bytes(), err
}

// fatesOf never returns an empty list, which would read as "nothing goes wrong".
func fatesOf(write finding.Write) []finding.Fate {
	if len(write.Fates) == 0 {
		return []finding.Fate{finding.Unknown}
	}
	return write.Fates
}
