package bad

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	typedappsv1 "k8s.io/client-go/kubernetes/typed/apps/v1"
)

// Kind classifies a Failure.
type Kind int

const (
	ReadFailed Kind = iota
	WriteFailed
	WriteConflicted
)

// Failure says which step of a resize went wrong.
type Failure struct {
	Kind  Kind
	Cause error
}

func (f Failure) Error() string { return "resize failed: " + f.Cause.Error() }

// Resizer makes one attempt to set the size of a workload.
type Resizer interface {
	TryResize(ctx context.Context, name string, size int32) error
}

// Deployments resizes Deployments.
type Deployments struct {
	API typedappsv1.DeploymentInterface
}

func (d Deployments) TryResize(ctx context.Context, name string, size int32) error {
	workload, err := d.API.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return Failure{ReadFailed, err}
	}
	workload.Spec.Replicas = &size
	if _, err := d.API.Update(ctx, workload, metav1.UpdateOptions{}); err != nil {
		if apierrors.IsConflict(err) {
			return Failure{WriteConflicted, err}
		}
		return Failure{WriteFailed, err}
	}
	return nil
}

// Scale sets the size of a workload.
func Scale(ctx context.Context, r Resizer, name string, size int32) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := r.TryResize(ctx, name, size) // want strict retry-hides-cause
		switch failure := err.(type) {
		case nil:
			return true, nil
		case Failure:
			if failure.Kind == WriteConflicted {
				return false, nil
			}
		}
		return false, err
	})
}
