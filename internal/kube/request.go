package kube

import (
	"go/types"
	"strings"
)

// Verb is what a request asks of the API server.
type Verb uint8

// The verbs.
const (
	NoVerb Verb = iota
	Get
	List
	Delete
	Create
	Update
	Patch
	Apply
	CreateOrUpdate
	CreateOrPatch
)

// Writes reports whether v stores an object.
func (v Verb) Writes() bool { return v >= Create }

// Reads reports whether v fetches objects and changes nothing.
func (v Verb) Reads() bool { return v == Get || v == List }

// Client is a family of clients, which differ in what they leave in the object.
type Client uint8

const (
	// Typed clients return a new object, and an empty one on failure.
	Typed Client = iota
	// Dynamic clients return a new object, and nil on failure.
	Dynamic
	// Runtime is controller-runtime's client, which works in place.
	Runtime
	// Lister reads an informer's cache.
	Lister
)

// Request describes a call of a client. The zero value stands for any other call.
type Request struct {
	Verb   Verb
	Client Client
	// Object is the place of the object among the operands, the receiver first, or -1.
	Object int8
	// Status is set for the status subresource, and Subresource for that or any other.
	Status, Subresource bool
	// Kind is "path.Name" of the object's type, where the signature tells it.
	Kind string
}

const (
	metaV1        = "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeRoot   = "sigs.k8s.io/controller-runtime"
	runtimeClient = runtimeRoot + "/pkg/client"
	controllerLib = runtimeRoot + "/pkg/controller/controllerutil"
	toolsCache    = "k8s.io/client-go/tools/cache"

	// Unstructured is the type of an object whose kind is known only at run time.
	Unstructured = metaV1 + "/unstructured.Unstructured"
	// ObjectMeta is the type of an object's metadata.
	ObjectMeta = metaV1 + ".ObjectMeta"
)

var verbs = map[string]Verb{
	"Get": Get, "GetScale": Get, "List": List, "Delete": Delete, "Create": Create,
	"Update": Update, "UpdateStatus": Update, "UpdateScale": Update, "UpdateApproval": Update,
	"UpdateEphemeralContainers": Update, "UpdateResize": Update,
	"Patch": Patch, "Apply": Apply, "ApplyStatus": Apply, "ApplyScale": Apply,
}

var storeReads = map[string]Verb{"Get": Get, "GetByKey": Get, "List": List, "ByIndex": List, "Index": List}

// Classify recognises a request by the callee's signature, as instantiated at
// the call. recv is the receiver's type, or nil.
func Classify(callee Symbol, recv types.Type, sig *types.Signature) Request {
	switch {
	case callee.Package == controllerLib || callee.Package == runtimeRoot:
		verb := map[string]Verb{"CreateOrUpdate": CreateOrUpdate, "CreateOrPatch": CreateOrPatch}[callee.Name]
		return Request{Verb: verb, Client: Runtime, Object: 2}
	case recv == nil:
		return Request{}
	case callee.Package == toolsCache && (callee.Recv == "Store" || callee.Recv == "Indexer"):
		return Request{Verb: storeReads[callee.Name], Client: Lister, Object: -1}
	case verbs[callee.Name] == NoVerb:
		return Request{}
	case sig.Results().Len() == 1:
		if request := runtimeRequest(callee, sig); request.Verb != NoVerb {
			return request
		}
	}
	return clientsetRequest(callee, recv, sig)
}

func runtimeRequest(callee Symbol, sig *types.Signature) Request {
	params := sig.Params()
	option := ""
	if sig.Variadic() {
		if slice, ok := params.At(params.Len() - 1).Type().(*types.Slice); ok {
			option = TypeName(slice.Elem())
		}
	}
	takesObject := false
	for param := range params.Variables() {
		name := TypeName(param.Type())
		takesObject = takesObject || strings.HasPrefix(name, runtimeRoot+"/") && strings.HasSuffix(name, ".Object")
	}
	plainGet := callee.Name == "Get" && params.Len() == 3 && takesObject
	if callee.Package != runtimeClient && !strings.HasPrefix(option, runtimeClient+".") && !plainGet {
		return Request{}
	}
	request := Request{Verb: verbs[callee.Name], Client: Runtime, Object: 2}
	if request.Verb == Get || callee.Name == "List" && params.Len() == 3 && !sig.Variadic() {
		request.Object = 3
	}
	if int(request.Object) > params.Len() {
		return Request{}
	}
	request.Subresource = strings.Contains(option, ".SubResource") || callee.Recv == "StatusWriter"
	request.Status = request.Subresource
	if request.Subresource && request.Verb == Create {
		return Request{} // an eviction, a binding or a token: no name is taken
	}
	return request
}

func clientsetRequest(callee Symbol, recv types.Type, sig *types.Signature) Request {
	request := Request{Verb: verbs[callee.Name], Object: -1}
	switch {
	case sig.Results().Len() == 2:
		result := sig.Results().At(0).Type()
		if slice, ok := result.Underlying().(*types.Slice); ok {
			result = slice.Elem()
		}
		request.Kind = TypeName(result)
	case request.Verb == Delete:
		request.Kind = resultOf(recv, "Get")
	default:
		return Request{}
	}
	switch {
	case takesOptions(sig), methodTakes(recv, "Get", metaV1+".GetOptions") && methodTakes(recv, "List", metaV1+".ListOptions"):
	case request.Verb.Reads() && methodTakes(recv, "List", "k8s.io/apimachinery/pkg/labels.Selector"):
		request.Client = Lister
	default:
		return Request{}
	}
	if request.Client == Typed && strings.HasPrefix(request.Kind, Unstructured) {
		request.Client = Dynamic
	}
	if request.Verb == List && request.Client != Lister {
		request.Kind = strings.TrimSuffix(request.Kind, "List")
	}
	if request.Verb == Create && !Stored(request.Kind) {
		return Request{}
	}
	if request.Verb == Create || request.Verb == Update {
		for i := range sig.Params().Len() {
			if types.Identical(sig.Params().At(i).Type(), sig.Results().At(0).Type()) {
				request.Object = int8(i + 1)
			}
		}
		if request.Object < 0 {
			return Request{}
		}
	}
	request.Status = strings.HasSuffix(callee.Name, "Status")
	request.Subresource = request.Verb == Update && callee.Name != "Update"
	return request
}

func takesOptions(sig *types.Signature) bool {
	for param := range sig.Params().Variables() {
		if name := TypeName(param.Type()); strings.HasPrefix(name, metaV1+".") && strings.HasSuffix(name, "Options") {
			return true
		}
	}
	return false
}

// signatureOf returns an empty signature for a method that does not exist.
func signatureOf(recv types.Type, method string) *types.Signature {
	found, _, _ := types.LookupFieldOrMethod(recv, true, nil, method)
	if fn, ok := found.(*types.Func); ok {
		return fn.Signature()
	}
	return types.NewSignatureType(nil, nil, nil, nil, nil, false)
}

func resultOf(recv types.Type, method string) string {
	if results := signatureOf(recv, method).Results(); results.Len() > 0 {
		return TypeName(results.At(0).Type())
	}
	return ""
}

// methodTakes recognises clients from before the writes took options, and listers, by a sibling method.
func methodTakes(recv types.Type, method, param string) bool {
	for v := range signatureOf(recv, method).Params().Variables() {
		if TypeName(v.Type()) == param {
			return true
		}
	}
	return false
}
