package good

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status

type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              BackupSpec   `json:"spec"`
	Status            BackupStatus `json:"status,omitempty"`
}

type BackupSpec struct {
	Target string `json:"target,omitempty"`
}

type BackupStatus struct {
	Phase string `json:"phase,omitempty"`
	Bytes int64  `json:"bytes,omitempty"`
}

func (in *Backup) DeepCopy() *Backup {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

func (in *Backup) DeepCopyObject() runtime.Object { return in.DeepCopy() }
