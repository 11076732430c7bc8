package kube

import (
	"strings"
)

// Wiring is what a call contributes to the set-up of a controller.
type Wiring uint8

// The contributions.
const (
	NoWiring Wiring = iota
	// Primary, Owned and Mapped watch the kind of their first object argument.
	Primary
	Owned
	Mapped
	// Source watches a source, which may or may not be a kind.
	Source
	// Filter applies a predicate to every watch.
	Filter
	// Binds ties the watches to a reconciler.
	Binds
	// Handler registers event handlers with an informer.
	Handler
)

var builderWiring = map[string]Wiring{
	"For": Primary, "Owns": Owned, "Watches": Mapped, "WatchesMetadata": Mapped, "WatchesRawSource": Source,
	"WithEventFilter": Filter, "Complete": Binds, "Build": Binds,
}

var informerConstructors = set("NewInformer NewIndexerInformer NewTransformingInformer NewInformerWithOptions")

// WiringOf returns what s contributes.
func WiringOf(s Symbol) Wiring {
	switch {
	case s.Package == runtimeRoot+"/pkg/builder" && strings.HasSuffix(s.Recv, "Builder") && !strings.Contains(s.Recv, "Webhook"):
		return builderWiring[s.Name]
	case s.Package == runtimeRoot+"/pkg/controller" && s.Name == "Watch":
		return Source
	case s.Package == runtimeRoot+"/pkg/controller" && strings.HasPrefix(s.Name, "New"):
		return Binds
	case strings.HasPrefix(s.Name, "AddEventHandler") && (s.Package == toolsCache || s.Package == runtimeRoot+"/pkg/cache"),
		s.Package == toolsCache && informerConstructors[s.Name]:
		return Handler
	}
	return NoWiring
}

// Sieve says which updates of an object a predicate lets through.
type Sieve uint8

// The sieves, from the most open.
const (
	// PassesAll lets resyncs through as well as changes.
	PassesAll Sieve = iota
	PassesChanges
	UnknownSieve
	Filters
)

const predicateLib = runtimeRoot + "/pkg/predicate"

// SieveOf returns the sieve of a predicate type or constructor of controller-runtime, by "path.Name".
func SieveOf(name string) Sieve {
	path, name := split(name)
	if path != predicateLib {
		return UnknownSieve
	}
	switch strings.TrimPrefix(name, "Typed") {
	case "GenerationChangedPredicate", "LabelChangedPredicate", "AnnotationChangedPredicate":
		return Filters
	case "ResourceVersionChangedPredicate":
		return PassesChanges
	case "NewPredicateFuncs", "NewTypedPredicateFuncs", "LabelSelectorPredicate":
		return PassesAll // they choose objects, not changes
	}
	return UnknownSieve
}

// IsPredicateLib reports whether an import path or a "path.Name" belongs to the package of predicates.
func IsPredicateLib(name string) bool { return strings.HasPrefix(name, predicateLib) }

// IsSourceLib reports whether name belongs to the package of event sources.
func IsSourceLib(name string) bool { return strings.HasPrefix(name, runtimeRoot+"/pkg/source") }

// IsHandlerLib reports whether name belongs to the package of event handlers.
func IsHandlerLib(name string) bool { return strings.HasPrefix(name, runtimeRoot+"/pkg/handler") }

// IsEvent reports whether a type is one of the events that predicates and handlers take.
func IsEvent(typeName string) bool { return strings.HasPrefix(typeName, runtimeRoot+"/pkg/event.") }

// HoldsHandlers reports whether the func fields of a struct type are run for events.
func HoldsHandlers(typeName string) bool {
	return strings.HasPrefix(typeName, toolsCache+".ResourceEventHandler") || IsPredicateLib(typeName) || IsHandlerLib(typeName)
}

// HoldsCommands reports whether a type is a command of a command-line library, or its context.
func HoldsCommands(typeName string) bool {
	path, name := split(typeName)
	path = unversioned(path)
	return (path == "github.com/spf13/cobra" || path == "github.com/urfave/cli") && (name == "Command" || name == "Context" || name == "App")
}

// AnswersHTTP reports whether a parameter of this type makes a function an HTTP handler.
func AnswersHTTP(typeName string) bool {
	path, name := split(typeName)
	switch unversioned(path) {
	case "net/http":
		return name == "ResponseWriter"
	case "github.com/gin-gonic/gin", "github.com/labstack/echo":
		return name == "Context"
	case "github.com/emicklei/go-restful":
		return name == "Response"
	}
	return false
}

// SyncPeriods are the fields, as "type#field", in which a manager's resync period is set.
var SyncPeriods = []string{runtimeRoot + "/pkg/cache.Options#SyncPeriod", runtimeRoot + "/pkg/manager.Options#SyncPeriod"}
