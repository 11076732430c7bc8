package check

import (
	"slices"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
)

func callOf(request graph.Value) finding.Call {
	fn := request.Frame.Fn
	return finding.Call{Span: request.Span(), Name: errflow.NameOf(request), Package: fn.Package, Function: fn.Name}
}

func describe(v verdict) finding.Finding {
	fn := v.place.Frame.Fn
	f := finding.Finding{
		Rule: v.rule, Tier: v.Tier, Package: fn.Package, Function: fn.Name, Span: v.place.Span(), Message: v.Message,
		Write: callOf(v.Request), Evidence: v.Evidence, InTest: fn.Test, InGenerated: fn.Generated,
	}
	request := "the write"
	if !v.Request.Request().Verb.Writes() {
		request = "the request"
	}
	for _, note := range append([]finding.Note{{Span: f.Write.Span, Message: request}}, v.Notes...) {
		if note.Span != f.Span && !slices.ContainsFunc(f.Related, func(n finding.Note) bool { return n.Span == note.Span }) {
			f.Related = append(f.Related, note)
		}
	}
	for site := range v.Request.Chain() {
		f.Evidence.Calls = append(f.Evidence.Calls, site.Span())
	}
	if w := v.write; w != nil {
		addContext(&f.Evidence, w)
	}
	return f
}

func addContext(e *finding.Evidence, w *errflow.Write) {
	e.Reconciled = w.Entry.Controller() || rules.AnyPeer(w, w.Anchor(), func(peer *errflow.Write) bool { return peer.Entry.Controller() })
	if !w.Verb.Writes() {
		e.Reads = []finding.Span{w.At.Span()}
		return
	}
	reads := slices.DeleteFunc(w.Sent().VersionReads(), func(read graph.Value) bool { return read == w.At })
	if e.Reads == nil {
		for _, read := range reads {
			e.Reads = append(e.Reads, read.Span())
		}
	}
	e.Repeatable = !w.Earlier(func(call graph.Value) bool {
		return call.Effects().Has(graph.Acts|graph.Writes|graph.Deletes) &&
			slices.ContainsFunc(reads, func(read graph.Value) bool { return graph.Precedes(read, call) })
	})
}

// fates lists each write with what becomes of its 409 under every chain of calls.
func (c *checker) fates(a *errflow.Analysis) []finding.Write {
	var writes []finding.Write
	index := map[ir.Site]int{}
	for _, w := range a.Writes {
		site := w.At.Site()
		if _, ok := index[site]; !ok {
			index[site] = len(writes)
			writes = append(writes, finding.Write{Call: callOf(w.At), Class: kube.Conflict.String(), InTest: site.Func.Test, InGenerated: site.Func.Generated})
		}
		entry, fate := &writes[index[site]], finding.Unknown
		c.guard(site.Func, func() {
			if fate = finding.NoConflict; len(w.Classes()) > 0 {
				fate = w.On(w.Classes()[0]).Fate
			}
		})
		if w.Verb == kube.Create || w.Verb == kube.CreateOrPatch {
			entry.Class = kube.AlreadyExists.String()
		}
		if at, found := slices.BinarySearch(entry.Fates, fate); !found {
			entry.Fates = slices.Insert(entry.Fates, at, fate)
		}
	}
	return writes
}
