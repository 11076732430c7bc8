package objflow

import (
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/graph"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// EventKind is something that happens to an object.
type EventKind uint8

// The kinds of event.
const (
	// Edited sets the field at Event.Path, to Event.Value if that is known.
	Edited EventKind = iota
	// Fetched is a read into the object.
	Fetched
	// Written is a request that sends it.
	Written
	// Overwritten replaces all of it, with Event.Value if that is known.
	Overwritten
	// Touched is a call that cannot be seen and may change anything.
	Touched
)

// Event is one thing that happens to an object.
type Event struct {
	Kind  EventKind
	At    graph.Value
	Path  Path
	Value graph.Value
	// List is set for an edit that adds to a list or takes from it.
	List bool
	// MergeKey is set when a strategic patch would merge that list.
	MergeKey bool

	blanks bool
}

// Path names a field from the top of an object.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// Top returns the first step.
func (p Path) Top() string {
	if len(p) == 0 {
		return ""
	}
	return p[0]
}

// Overlaps reports whether one path is a part of the other.
func (p Path) Overlaps(q Path) bool {
	n := min(len(p), len(q))
	return slices.Equal(p[:n], q[:n])
}

// Changes reports whether the event edits what the object holds.
func (e Event) Changes() bool { return e.Kind == Edited && !kube.Identifies(e.Path.Top()) }

// Sets reports whether the event assigns a top-level field.
func (e Event) Sets(field string) bool { return e.Kind == Edited && e.Path.Top() == field }

// Clears reports whether the event takes the resourceVersion away.
func (e Event) Clears() bool { return e.Sets("ResourceVersion") && (e.blanks || e.Value.IsConst("")) }

// Place returns the object that v points into or was read from, and the path to it.
func Place(v graph.Value) (object graph.Value, path Path) {
	const maxHops = 6
	for range maxHops {
		root, more := v.Root()
		path = slices.Concat(more, path)
		name := root.Callee().Name
		switch {
		case root.Type().Object:
			return root, path
		case root.Op() == ir.Param && root.Frame.Parent != nil && len(root.Supplied()) == 1:
			v = root.Supplied()[0]
		case strings.HasPrefix(name, "Get") && root.Callee().Recv != "" && len(root.Instr().Args) == 1:
			v = root.Operand(0)
			if name != "GetObjectMeta" {
				path = slices.Concat(Path{name[len("Get"):]}, path)
			}
		case root.Op() == ir.Load && root.Only().Valid() && root.Only() != root:
			v = root.Only()
		default:
			return graph.Value{}, nil
		}
	}
	return graph.Value{}, nil
}
