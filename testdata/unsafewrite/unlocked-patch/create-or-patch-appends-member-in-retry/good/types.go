package good

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

type Ring struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              RingSpec   `json:"spec,omitempty"`
	Status            RingStatus `json:"status,omitempty"`
}

type RingSpec struct {
	Version string   `json:"version,omitempty"`
	Members []string `json:"members,omitempty"`
}

type RingStatus struct {
	Phase   string `json:"phase,omitempty"`
	Message string `json:"message,omitempty"`
}

func (in *Ring) DeepCopyInto(out *Ring) {
	*out = *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Spec.Members = slices.Clone(in.Spec.Members)
}

func (in *Ring) DeepCopy() *Ring {
	out := new(Ring)
	in.DeepCopyInto(out)
	return out
}

func (in *Ring) DeepCopyObject() runtime.Object { return in.DeepCopy() }
