package bad

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status

type Run struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              RunSpec   `json:"spec"`
	Status            RunStatus `json:"status,omitempty"`
}

type RunSpec struct {
	Task string `json:"task,omitempty"`
}

type RunStatus struct {
	Phase string `json:"phase,omitempty"`
}

func (in *Run) DeepCopy() *Run {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

func (in *Run) DeepCopyObject() runtime.Object { return in.DeepCopy() }
