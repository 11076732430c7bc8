package kube

import (
	"slices"
	"strings"
)

// Role is what a library function does, as far as the analysis cares.
type Role uint8

// The roles that concern errors.
const (
	NoRole      Role = iota
	Tests            // reports whether the error is of Model.Class
	Ignores          // returns nil for Model.Class, and otherwise its argument
	Reason           // returns the error's metav1.StatusReason
	Builds           // returns a new API error of Model.Class
	Formats          // fmt.Errorf: keeps the chain for %w only
	Flattens         // returns a new error from text
	Wraps            // keeps the chain, and returns nil for nil
	Joins            // keeps the chain of each error in a list
	Aggregates       // holds a list of errors that errors.As cannot see
	Reduces          // takes the only member out of an aggregate
	FiltersOut       // drops the members that a predicate matches
	Unwraps          // returns the next error of the chain
	Causes           // returns the last error of the chain
	Is               // errors.Is
	As               // errors.As
	AsType           // errors.AsType
	Interrupted      // reports whether a poll ran out of time
	Terminal         // tells controller-runtime not to requeue
	Permanent        // tells a retry library to stop
	MatchesText      // reports whether a string holds another
	Logs
	Records // emits an event about its first argument
	Fatal   // never returns
	Must    // never returns if its error is set
	Asserts // hands the error to a test
	Answers // sends an HTTP error
	Alive   // Context.Err, which the analysis takes to be nil
)

// The roles that concern the flow of work.
const (
	Dequeues Role = iota + Alive + 1
	Requeues
	CountsRequeues
	Sleeps
	Awaits   // waits for goroutines
	Acts     // has an effect outside the cluster that a repeat does not undo
	Randoms  // returns something that differs from call to call
	Clocks   // reads the time
	Diffs    // returns the difference between two documents
	Keys     // reads the name or the identity of an object
	SetsUID  // makes its first argument the owner of its second
	Harmless // reads its arguments and keeps nothing
)

// Model describes a library function.
type Model struct {
	Role  Role
	Class Class
	// Host is set for a function that runs its func argument.
	Host *Host
}

const (
	apiErrors  = "k8s.io/apimachinery/pkg/api/errors"
	utilErrors = "k8s.io/apimachinery/pkg/util/errors"
	utilRun    = "k8s.io/apimachinery/pkg/util/runtime"
	workqueue  = "k8s.io/client-go/util/workqueue"
	reconcile  = runtimeRoot + "/pkg/reconcile"

	// StatusError and APIStatus are the type of an API error and its interface.
	StatusError = apiErrors + ".StatusError"
	APIStatus   = apiErrors + ".APIStatus"
	// Aggregate is the interface of a list of errors.
	Aggregate = utilErrors + ".Aggregate"
	// Result is what a reconciler returns.
	Result = reconcile + ".Result"
)

type entry struct{ path, name string }

// models is keyed by package and name alone: within a library, a name means one thing.
var models = map[entry]Model{}

func define(model Model, paths, names string) {
	for path := range strings.FieldsSeq(paths) {
		for name := range strings.FieldsSeq(names) {
			models[entry{path, name}] = model
		}
	}
}

func role(r Role, paths, names string) { define(Model{Role: r}, paths, names) }

func init() {
	defineErrors()
	defineWork()
	defineHosts()
}

func defineErrors() {
	for class := Conflict; class < OtherClass; class++ {
		define(Model{Role: Tests, Class: class}, apiErrors, "Is"+class.String())
		define(Model{Role: Builds, Class: class}, apiErrors, "New"+class.String())
		define(Model{Role: Ignores, Class: class}, runtimeClient, "Ignore"+class.String())
	}
	define(Model{Role: Tests, Class: Timeout}, apiErrors, "IsServerTimeout IsInternalError IsServiceUnavailable IsUnexpectedServerError")
	define(Model{Role: Tests, Class: Timeout}, "k8s.io/apimachinery/pkg/util/net os", "IsProbableEOF IsConnectionReset IsTimeout IsHTTP2ConnectionLost")
	other := Model{Role: Tests, Class: OtherClass}
	define(other, "k8s.io/apimachinery/pkg/util/net", "IsConnectionRefused")
	define(other, "k8s.io/apimachinery/pkg/api/meta", "IsNoMatchError IsAmbiguousError")
	define(other, "k8s.io/apimachinery/pkg/runtime", "IsNotRegisteredError IsMissingKind")
	define(other, "os", "IsNotExist IsExist IsPermission")
	define(other, apiErrors, "HasStatusCause")
	role(Reason, apiErrors, "ReasonForError")

	const wrappers = "github.com/pkg/errors github.com/cockroachdb/errors emperror.dev/errors github.com/go-errors/errors " +
		"github.com/rotisserie/eris github.com/crossplane/crossplane-runtime/pkg/errors github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	role(Formats, "fmt golang.org/x/xerrors "+wrappers, "Errorf Newf")
	role(Flattens, "github.com/pkg/errors", "Errorf")
	role(Flattens, "errors golang.org/x/xerrors "+wrappers, "New")
	role(Flattens, "google.golang.org/grpc/status", "Error Errorf")
	role(Wraps, wrappers, "Wrap Wrapf WithStack WithMessage WithMessagef WrapIf WrapIff WrapWithDetails WrapPrefix WithDetails")
	role(Wraps, "github.com/hashicorp/go-multierror", "ErrorOrNil")
	role(Joins, "errors "+wrappers, "Join Combine CombineErrors Append")
	role(Joins, "go.uber.org/multierr github.com/hashicorp/go-multierror", "Append Combine")
	role(Aggregates, utilErrors, "NewAggregate Flatten")
	role(Reduces, utilErrors, "Reduce")
	role(FiltersOut, utilErrors, "FilterOut")
	role(Unwraps, "errors "+wrappers, "Unwrap")
	role(Causes, wrappers, "Cause UnwrapAll")
	role(Is, "errors "+wrappers, "Is")
	role(As, "errors "+wrappers, "As")
	role(AsType, "errors", "AsType")
	role(Interrupted, waitLib, "Interrupted")
	role(Terminal, reconcile, "TerminalError")
	role(Permanent, backoffLib, "Permanent")
	role(Permanent, retryGoLib, "Unrecoverable")
	role(MatchesText, "strings", "Contains HasSuffix")

	role(Logs, "fmt", "Print Printf Println Fprint Fprintf Fprintln")
	role(Logs, utilRun, "HandleError HandleErrorWithContext HandleErrorWithLogger")
	role(Records, "k8s.io/client-go/tools/record k8s.io/client-go/tools/events "+runtimeRoot+"/pkg/recorder", "Event Eventf AnnotatedEventf")
	role(Fatal, "os syscall", "Exit")
	role(Must, utilRun, "Must")
	role(Must, "github.com/spf13/cobra k8s.io/kubectl/pkg/cmd/util", "CheckErr")
	role(Answers, "net/http", "Error WriteHeader")
	role(Alive, "context", "Err Cause")
}

func defineWork() {
	const queues = workqueue + " " + runtimeRoot + "/pkg/controller/priorityqueue"
	role(Dequeues, queues, "Get GetWithPriority")
	role(Requeues, queues, "Add AddAfter AddRateLimited AddWithOpts")
	role(Requeues, "knative.dev/pkg/controller", "Enqueue EnqueueAfter EnqueueKey EnqueueKeyAfter")
	role(CountsRequeues, queues, "NumRequeues")
	role(Sleeps, "time k8s.io/utils/clock", "Sleep After Tick")
	role(Awaits, "sync golang.org/x/sync/errgroup "+waitLib, "Wait")
	role(Acts, "os/exec", "Run Start Output CombinedOutput")
	role(Acts, "net/http", "Post PostForm Do")
	role(Acts, "net/smtp", "SendMail")
	role(Clocks, "time k8s.io/utils/clock "+metaV1, "Now Since Until")
	role(Randoms, "k8s.io/apiserver/pkg/storage/names", "GenerateName")
	role(Diffs, "k8s.io/apimachinery/pkg/util/strategicpatch k8s.io/apimachinery/pkg/util/jsonmergepatch "+
		"github.com/evanphx/json-patch gopkg.in/evanphx/json-patch.v4 gomodules.xyz/jsonpatch",
		"CreateTwoWayMergePatch CreateThreeWayMergePatch CreateThreeWayJSONMergePatch CreateMergePatch CreatePatch")
	role(Keys, toolsCache, "MetaNamespaceKeyFunc DeletionHandlingMetaNamespaceKeyFunc MetaObjectToName ObjectToName Add Update")
	role(Keys, "k8s.io/kubernetes/pkg/controller", "KeyFunc")
	role(Keys, runtimeClient, "ObjectKeyFromObject")
	role(SetsUID, controllerLib+" "+runtimeRoot, "SetControllerReference SetOwnerReference")
	role(SetsUID, metaV1, "NewControllerRef")
	role(Harmless, "fmt", "Sprint Sprintf Sprintln")
	role(Harmless, "reflect k8s.io/apimachinery/third_party/forked/golang/reflect k8s.io/apimachinery/pkg/conversion "+
		"github.com/google/go-cmp/cmp", "DeepEqual DeepDerivative Equal Diff TypeOf")
	role(Harmless, "encoding/json k8s.io/apimachinery/pkg/util/json sigs.k8s.io/yaml", "Marshal MarshalIndent")
	role(Harmless, controllerLib, "ContainsFinalizer HasControllerReference")
	role(Harmless, metaV1, "IsControlledBy GetControllerOf HasAnnotation HasLabel")
	role(Harmless, runtimeClient, "MergeFrom MergeFromWithOptions StrategicMergeFrom")
}

var (
	loggers = set(`log log/slog k8s.io/klog github.com/golang/glog github.com/go-logr/logr github.com/sirupsen/logrus
		go.uber.org/zap github.com/rs/zerolog github.com/rs/zerolog/log github.com/go-kit/log github.com/coreos/pkg/capnslog
		github.com/hashicorp/go-hclog`)
	randoms = set(`math/rand crypto/rand k8s.io/apimachinery/pkg/util/rand k8s.io/apimachinery/pkg/util/uuid
		github.com/google/uuid github.com/gofrs/uuid github.com/pborman/uuid github.com/satori/go.uuid github.com/rs/xid`)
	testers = []string{"github.com/stretchr/testify/", "github.com/onsi/", "gotest.tools/", "k8s.io/kubernetes/test/"}
)

// Lookup returns the model of a library function, or the zero Model.
func Lookup(s Symbol) Model {
	path := unversioned(s.Package)
	if model, ok := models[entry{path, s.Name}]; ok {
		return model
	}
	switch {
	case loggers[path] && endsProcess(s.Name):
		return Model{Role: Fatal}
	case loggers[path]:
		return Model{Role: Logs}
	case randoms[path] && s.Name != "SafeEncodeString":
		return Model{Role: Randoms}
	case path == apiErrors && strings.HasPrefix(s.Name, "Is"):
		return Model{Role: Tests, Class: OtherClass}
	case path == apiErrors && strings.HasPrefix(s.Name, "New"):
		return Model{Role: Builds, Class: OtherClass}
	}
	if TestFramework(path) {
		return Model{Role: Asserts}
	}
	return Model{}
}

// TestFramework reports whether only tests import a package.
func TestFramework(path string) bool {
	return path == "testing" || slices.ContainsFunc(testers, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

func endsProcess(name string) bool {
	return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Exit") || strings.HasPrefix(name, "Panic") || name == "FlushAndExit"
}

var logVerbs = []string{"Error", "Warn", "Info", "Debug", "Trace", "Print", "Log", "Event", "WithError", "WithValues", "WithField", "RecordError"}

// GuessLogger recognises a method of a logger whose code is out of sight.
func GuessLogger(s Symbol) Role {
	if s.Recv != "" && endsProcess(s.Name) {
		return Fatal
	}
	for _, verb := range logVerbs {
		if strings.HasPrefix(s.Name, verb) {
			return Logs
		}
	}
	return NoRole
}
