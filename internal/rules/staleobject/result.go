package staleobject

import (
	"fmt"

	"github.com/conflictlint/conflictlint/internal/errflow"
	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
	"github.com/conflictlint/conflictlint/internal/rules"
	"github.com/conflictlint/conflictlint/internal/walk"
)

var harms = map[walk.Harm]string{
	walk.InMessage:    "goes into a message",
	walk.Handed:       "is returned as if the write had succeeded",
	walk.Decides:      "decides what happens next",
	walk.Refers:       "stands in for the stored object",
	walk.Sent:         "goes into the next request",
	walk.Dereferenced: "is dereferenced, which panics",
}

func failedWriteResult(w *errflow.Write) *rules.Fault {
	var worst *walk.Use
	var class kube.Class
	for _, c := range append(w.Classes(), kube.Forbidden) {
		for _, use := range w.On(c).Uses {
			if worst == nil || use.Harm > worst.Harm {
				worst, class = &use, c
			}
		}
	}
	if worst == nil {
		return nil
	}
	when, what := "fails", "empty"
	if class != kube.Forbidden {
		when = "fails with " + class.String()
	}
	if worst.Nil {
		what = "nil"
	}
	message := fmt.Sprintf("when %s %s, its result is %s, and yet it %s", w.Name(), when, what, harms[worst.Harm])
	if w.Client == kube.Runtime && !worst.Nil {
		message = fmt.Sprintf("when %s %s, the object was never stored and has no UID, and yet its UID is used", w.Name(), when)
	}
	return aboutUse(w, *worst, rules.DefaultIf(worst.Harm > walk.Handed), message)
}

func failedGetResult(get *errflow.Write) *rules.Fault {
	if get.Client == kube.Lister {
		return nil
	}
	var fault *rules.Fault
	for _, class := range []kube.Class{kube.NotFound, kube.Timeout} {
		for _, use := range get.On(class).Uses {
			switch {
			case use.Harm == walk.Sent && (get.Client != kube.Runtime || use.At.Request().Verb.Writes()):
				kept := get.Analysis.Objects.Sources(use.At.Operand(int(use.At.Request().Object)), use.At).Kept
				fault = aboutUse(get, use, rules.DefaultIf(!kept || !use.At.Request().Verb.Writes()),
					fmt.Sprintf("when %s fails, the object is empty, and yet it goes into %s, which then fails for want of a name", get.Name(), errflow.NameOf(use.At)))
				fault.At, fault.Also = rules.Outer(use.At.In(fault.Decided.Frame)), []graph.Value{use.At}
				if !fault.At.Valid() || fault.At.Op() == ir.Defer {
					fault.At = use.Holder
				}
				fault.Request, fault.Group = use.At, get.At.Span()
				return fault.Note(get.At, "the read")
			case use.Harm == walk.InMessage && get.Client != kube.Runtime:
				fault = aboutUse(get, use, finding.Strict, fmt.Sprintf("when %s fails, its result is empty, and yet it goes into a message", get.Name()))
			}
		}
	}
	return fault
}

func aboutUse(w *errflow.Write, use walk.Use, tier finding.Tier, message string) *rules.Fault {
	f := &rules.Fault{Tier: tier, Message: message, At: use.Holder, Decided: rules.Outer(use.Holder, rules.Joint(w, use.At))}
	f.Evidence.Sink = use.At.Span()
	return f.Note(use.At, "the use")
}
