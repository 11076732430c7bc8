package good

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Export struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              struct {
		Target string `json:"target,omitempty"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase,omitempty"`
	} `json:"status"`
}

func (in *Export) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Sink receives exported data.
type Sink interface {
	Send(ctx context.Context, target string) error
}

// Perform runs one export and records how it went.
func Perform(ctx context.Context, c client.Client, sink Sink, export *Export) (err error) {
	defer func() {
		err = errors.Join(err, c.Status().Update(ctx, export))
	}()
	if err = sink.Send(ctx, export.Spec.Target); err != nil {
		export.Status.Phase = "Retrying"
		return err
	}
	export.Status.Phase = "Sent"
	return err
}
