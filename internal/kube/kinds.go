package kube

import (
	"strings"
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

func split(kind string) (path, name string) {
	i := strings.LastIndexByte(kind, '.')
	return kind[:max(i, 0)], kind[i+1:]
}

// BuiltIn reports whether the API server itself defines kind.
func BuiltIn(kind string) bool { return strings.HasPrefix(kind, "k8s.io/api/") }

var answeredKinds = set(`TokenReview TokenRequest SubjectAccessReview SelfSubjectAccessReview
	LocalSubjectAccessReview SelfSubjectRulesReview SelfSubjectReview Eviction Binding`)

// Stored is false for the kinds whose Create is a question or an action, and takes no name.
func Stored(kind string) bool {
	_, name := split(kind)
	return !BuiltIn(kind) || !answeredKinds[name]
}

var versionedKinds = set(`Lease PodDisruptionBudget MutatingWebhookConfiguration ValidatingWebhookConfiguration
	CSIDriver RuntimeClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy
	MutatingAdmissionPolicyBinding CSINode CSIStorageCapacity VolumeAttachment`)

// DemandsVersion reports whether an Update of kind is refused without a resourceVersion.
func DemandsVersion(kind string) bool {
	_, name := split(kind)
	return Known(kind) && (!BuiltIn(kind) || versionedKinds[name])
}

// ResourceDemandsVersion is DemandsVersion for a resource of the dynamic client.
func ResourceDemandsVersion(group, resource string) bool {
	custom := strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
	for kind := range versionedKinds {
		custom = custom || resource == strings.ToLower(kind)+"s"
	}
	return custom || resource == "customresourcedefinitions" || resource == "apiservices"
}

// Known is false for the types that can hold any kind.
func Known(kind string) bool {
	path, _ := split(kind)
	return kind != "" && !strings.HasPrefix(path, "k8s.io/apimachinery/") && !strings.HasPrefix(path, runtimeRoot+"/")
}

// SameKind reports whether a and b may be one kind. Versions of a kind count as
// the same, and an unknown kind matches all.
func SameKind(a, b string) bool {
	_, x := split(a)
	_, y := split(b)
	return !Known(a) || !Known(b) || x == y
}

// StatusWriteKeepsMetadata reports whether a write to the status of kind also stores its labels and annotations.
func StatusWriteKeepsMetadata(kind string) bool { return BuiltIn(kind) || !Known(kind) }
