package unsafewrite

import (
	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/objflow"
	"github.com/conflictlint/conflictlint/internal/rules"
)

func missingVersion(w *errflow.Write) *rules.Fault {
	if w.Verb != kube.Update {
		return nil
	}
	sent := w.Sent()
	literal := sent.WithoutVersion()
	if literal == nil {
		return nil
	}
	site, kind := rules.Joint(w, literal.At), literal.At.Type().Name
	var f *rules.Fault
	group, resource, constant := objflow.Resource(w.At)
	switch {
	case w.Client == kube.Dynamic && constant && kube.ResourceDemandsVersion(group, resource):
		f = fault(rules.DefaultIf(sent.Versionless() && !sent.Kept), w.Anchor(), site,
			"%s sends an object that has no resourceVersion, which the API server always refuses for %s", w.Name(), resource)
	case !kube.DemandsVersion(kind) || w.Subresource && !w.Status:
		f = fault(finding.Strict, w.Anchor(), site, "%s sends an object that has no resourceVersion, so it overwrites whatever is stored, or is refused", w.Name())
	default:
		f = fault(rules.DefaultIf(sent.Versionless() && kube.Known(w.Kind) && !sent.Kept), w.Anchor(), site,
			"%s sends a %s that has no resourceVersion, which the API server always refuses for this kind", w.Name(), ir.ShortName(kind))
	}
	f.At = rules.Within(w, site)
	return f.Note(literal.At, "the object is built here")
}
