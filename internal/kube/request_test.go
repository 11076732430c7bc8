package kube_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/fixturetest"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// declarations has the real clients, the shapes of earlier releases, and look-alikes.
const declarations = `-- p/p.go --
package p

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	typedapps "k8s.io/client-go/kubernetes/typed/apps/v1"
	typedauth "k8s.io/client-go/kubernetes/typed/authentication/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type Widget struct{ metav1.ObjectMeta }

var (
	pods        typedcore.PodInterface
	accounts    typedcore.ServiceAccountInterface
	deployments typedapps.DeploymentInterface
	reviews     typedauth.TokenReviewInterface
	resources   dynamic.ResourceInterface
	lister      listers.PodNamespaceLister
	indexer     cache.Indexer
	c           client.Client
	status      client.SubResourceWriter
	embedding   struct{ client.Client }
	_           = controllerutil.CreateOrUpdate

	widgets interface {
		Update(context.Context, *Widget, metav1.UpdateOptions) (*Widget, error)
	}
	beforeContext interface {
		Get(string, metav1.GetOptions) (*corev1.Pod, error)
		List(metav1.ListOptions) (*corev1.PodList, error)
		Create(*corev1.Pod) (*corev1.Pod, error)
		UpdateStatus(*corev1.Pod) (*corev1.Pod, error)
		Patch(name, kind string, data []byte, subresources ...string) (*corev1.Pod, error)
		Delete(string, *metav1.DeleteOptions) error
	}
	narrowed interface {
		Get(context.Context, client.ObjectKey, client.Object) error
		Update(context.Context, client.Object, ...client.UpdateOption) error
		Patch(context.Context, runtime.Object, client.Patch, ...client.PatchOption) error
	}
	database interface {
		Get(context.Context, string) (*corev1.Pod, error)
		Create(context.Context, *corev1.Pod) error
		Update(context.Context, *corev1.Pod) (*corev1.Pod, error)
		Patch()
		Delete(string) error
	}
)

func Update(context.Context, *corev1.Pod, metav1.UpdateOptions) (*corev1.Pod, error) { return nil, nil }
func CreateOrUpdate(context.Context, client.Client, client.Object) error              { return nil }
`

// oldRuntime stands for controller-runtime before it had options and client.Object.
const oldRuntime = `-- old/old.go --
package old

import "context"

type Object interface{}

type Client interface {
	Get(context.Context, string, Object) error
	List(context.Context, *struct{}, Object) error
	Update(context.Context, Object) error
}

type StatusWriter interface {
	Update(context.Context, Object) error
}
`

const (
	pod           = "k8s.io/api/core/v1.Pod"
	runtimeClient = "sigs.k8s.io/controller-runtime/pkg/client"
)

var requests = map[string]kube.Request{
	"pods.Get":                       {Verb: kube.Get, Object: -1, Kind: pod},
	"pods.List":                      {Verb: kube.List, Object: -1, Kind: pod},
	"pods.Delete":                    {Verb: kube.Delete, Object: -1, Kind: pod},
	"pods.Create":                    {Verb: kube.Create, Object: 2, Kind: pod},
	"pods.Update":                    {Verb: kube.Update, Object: 2, Kind: pod},
	"pods.UpdateStatus":              {Verb: kube.Update, Object: 2, Kind: pod, Status: true, Subresource: true},
	"pods.UpdateEphemeralContainers": {Verb: kube.Update, Object: 3, Kind: pod, Subresource: true},
	"pods.Patch":                     {Verb: kube.Patch, Object: -1, Kind: pod},
	"pods.Apply":                     {Verb: kube.Apply, Object: -1, Kind: pod},
	"deployments.UpdateScale":        {Verb: kube.Update, Object: 3, Kind: "k8s.io/api/autoscaling/v1.Scale", Subresource: true},
	"widgets.Update":                 {Verb: kube.Update, Object: 2, Kind: fixturetest.ModulePath + "/p.Widget"},
	"pods.Watch":                     {},
	"accounts.CreateToken":           {},
	"reviews.Create":                 {},

	"beforeContext.Get":          {Verb: kube.Get, Object: -1, Kind: pod},
	"beforeContext.Create":       {Verb: kube.Create, Object: 1, Kind: pod},
	"beforeContext.UpdateStatus": {Verb: kube.Update, Object: 1, Kind: pod, Status: true, Subresource: true},
	"beforeContext.Patch":        {Verb: kube.Patch, Object: -1, Kind: pod},
	"beforeContext.Delete":       {Verb: kube.Delete, Object: -1, Kind: pod},

	"resources.Get":    {Verb: kube.Get, Client: kube.Dynamic, Object: -1, Kind: kube.Unstructured},
	"resources.List":   {Verb: kube.List, Client: kube.Dynamic, Object: -1, Kind: kube.Unstructured},
	"resources.Update": {Verb: kube.Update, Client: kube.Dynamic, Object: 2, Kind: kube.Unstructured},

	"lister.Get":       {Verb: kube.Get, Client: kube.Lister, Object: -1, Kind: pod},
	"lister.List":      {Verb: kube.List, Client: kube.Lister, Object: -1, Kind: pod},
	"indexer.GetByKey": {Verb: kube.Get, Client: kube.Lister, Object: -1},
	"indexer.ByIndex":  {Verb: kube.List, Client: kube.Lister, Object: -1},
	"indexer.Update":   {},

	"c.Get":                         {Verb: kube.Get, Client: kube.Runtime, Object: 3},
	"c.List":                        {Verb: kube.List, Client: kube.Runtime, Object: 2},
	"c.Create":                      {Verb: kube.Create, Client: kube.Runtime, Object: 2},
	"c.Patch":                       {Verb: kube.Patch, Client: kube.Runtime, Object: 2},
	"embedding.Update":              {Verb: kube.Update, Client: kube.Runtime, Object: 2},
	"status.Update":                 {Verb: kube.Update, Client: kube.Runtime, Object: 2, Status: true, Subresource: true},
	"status.Create":                 {},
	"narrowed.Get":                  {Verb: kube.Get, Client: kube.Runtime, Object: 3},
	"narrowed.Update":               {Verb: kube.Update, Client: kube.Runtime, Object: 2},
	"narrowed.Patch":                {Verb: kube.Patch, Client: kube.Runtime, Object: 2},
	"controllerutil.CreateOrUpdate": {Verb: kube.CreateOrUpdate, Client: kube.Runtime, Object: 2},
	"controllerutil.CreateOrPatch":  {Verb: kube.CreateOrPatch, Client: kube.Runtime, Object: 2},
	"controllerutil.AddFinalizer":   {},

	"old.Client.Get":          {Verb: kube.Get, Client: kube.Runtime, Object: 3},
	"old.Client.List":         {Verb: kube.List, Client: kube.Runtime, Object: 3},
	"old.Client.Update":       {Verb: kube.Update, Client: kube.Runtime, Object: 2},
	"old.StatusWriter.Update": {Verb: kube.Update, Client: kube.Runtime, Object: 2, Status: true, Subresource: true},

	"database.Get":    {},
	"database.Create": {},
	"database.Update": {},
	"database.Patch":  {},
	"database.Delete": {},
	"Update":          {},
	"CreateOrUpdate":  {},
}

func TestClassify(t *testing.T) {
	var uses strings.Builder
	for callee := range requests {
		fmt.Fprintf(&uses, "var _ = []any{%s}\n", callee)
	}
	archive := strings.Replace(declarations, "import (", `import ("`+fixturetest.ModulePath+`/old"`, 1) + uses.String() + oldRuntime
	packages := fixturetest.TypeCheck(t, fixturetest.Project(t, archive))
	p, checked := packages[len(packages)-1], 0
	for node := range ast.Preorder(p.Files[0]) {
		list, ok := node.(*ast.CompositeLit)
		if !ok {
			continue
		}
		callee := list.Elts[0]
		name := types.ExprString(callee)
		if got := classify(p.Info, callee, strings.HasPrefix(name, "old.")); got != requests[name] {
			t.Errorf("%s is %+v, want %+v", name, got, requests[name])
		}
		checked++
	}
	if checked != len(requests) {
		t.Errorf("checked %d of %d callees", checked, len(requests))
	}
}

func classify(info *types.Info, callee ast.Expr, asRuntime bool) kube.Request {
	id, _ := callee.(*ast.Ident)
	var recv types.Type
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		if id = selector.Sel; info.Selections[selector] != nil {
			recv = info.Selections[selector].Recv()
		}
	}
	symbol := kube.SymbolOf(info.Uses[id])
	if asRuntime {
		symbol.Package = runtimeClient
	}
	if request := kube.Classify(symbol, recv, info.Uses[id].Type().(*types.Signature)); request.Verb != kube.NoVerb {
		return request
	}
	return kube.Request{}
}
