package kube

import (
	"strings"
)

// Editor describes a library function that changes one of its arguments.
type Editor struct {
	// Operand is the argument that is changed, and Field the field of it, if that is fixed.
	Operand int
	Field   string
	// List is set when a member is added to, or taken from, a list.
	List bool
}

var editors = map[entry]Editor{}

func init() {
	edit := func(e Editor, paths, names string) {
		for path := range strings.FieldsSeq(paths) {
			for name := range strings.FieldsSeq(names) {
				editors[entry{path, name}] = e
			}
		}
	}
	edit(Editor{Field: "Finalizers", List: true}, controllerLib, "AddFinalizer RemoveFinalizer")
	edit(Editor{Operand: 1, Field: "OwnerReferences", List: true}, controllerLib+" "+runtimeRoot,
		"SetControllerReference SetOwnerReference RemoveOwnerReference RemoveControllerReference")
	edit(Editor{Field: "Annotations"}, metaV1, "SetMetaDataAnnotation")
	edit(Editor{Field: "Labels"}, metaV1, "SetMetaDataLabel")
	edit(Editor{List: true}, "k8s.io/apimachinery/pkg/api/meta", "SetStatusCondition RemoveStatusCondition")
	edit(Editor{}, metaV1+"/unstructured", `SetNestedField SetNestedMap SetNestedSlice SetNestedStringMap SetNestedStringSlice RemoveNestedField`)
	edit(Editor{}, "maps", "Copy DeleteFunc Insert")
	editors[entry{"", "delete"}] = Editor{}
}

// EditorOf returns how s changes its arguments, if it is known to.
func EditorOf(s Symbol) (Editor, bool) {
	e, ok := editors[entry{s.Package, s.Name}]
	return e, ok
}

var identityFields = set("Name Namespace GenerateName Kind APIVersion GroupVersionKind ResourceVersion UID ManagedFields")

// Identifies reports whether a top-level field says which object this is, rather than what it holds.
func Identifies(field string) bool { return identityFields[field] }

var sharedLists = set("Finalizers Taints OwnerReferences")

// SharedList reports whether several controllers routinely add to the list in this field.
func SharedList(field string) bool { return sharedLists[field] }

// PatchForm is a way to give controller-runtime a patch.
type PatchForm uint8

// The forms.
const (
	UnknownForm PatchForm = iota
	MergeFrom
	StrategicMergeFrom
	RawPatch
	// WholeObject sends the object itself, with its resourceVersion.
	WholeObject
	ServerSideApply
)

var patchForms = map[string]PatchForm{
	"MergeFrom": MergeFrom, "MergeFromWithOptions": MergeFrom, "StrategicMergeFrom": StrategicMergeFrom,
	"RawPatch": RawPatch, "ConstantPatch": RawPatch, "Merge": WholeObject, "Apply": ServerSideApply,
}

// PatchFormOf returns the form that a function or variable of controller-runtime's client stands for.
func PatchFormOf(s Symbol) PatchForm {
	if s.Package != runtimeClient {
		return UnknownForm
	}
	return patchForms[s.Name]
}

// Names that the analysis of patches and options looks for.
const (
	OptimisticLock = runtimeClient + ".MergeFromWithOptimisticLock"
	DryRunAll      = runtimeClient + ".DryRunAll"
	PatchType      = "k8s.io/apimachinery/pkg/types.PatchType"
	ObjectKey      = "k8s.io/apimachinery/pkg/types.NamespacedName"
)

var emptyTests = map[string]map[string]bool{
	controllerLib: set("ContainsFinalizer RemoveFinalizer HasControllerReference"),
	metaV1:        set("IsControlledBy HasAnnotation HasLabel"),
}

// FalseOfEmpty reports whether a library function returns false when its first argument is an empty object.
func FalseOfEmpty(s Symbol) bool { return emptyTests[s.Package][s.Name] }
