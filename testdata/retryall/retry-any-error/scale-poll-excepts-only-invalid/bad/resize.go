package bad

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	typedapps "k8s.io/client-go/kubernetes/typed/apps/v1"
)

type failureKind int

const (
	kindRead failureKind = iota
	kindRefused
	kindRepeat
)

type resizeError struct {
	kind  failureKind
	cause error
}

func (e *resizeError) Error() string { return "resize: " + e.cause.Error() }
func (e *resizeError) Unwrap() error { return e.cause }

func resizeOnce(ctx context.Context, sets typedapps.ReplicaSetInterface, name string, size int32) error {
	scale, err := sets.GetScale(ctx, name, metav1.GetOptions{})
	if err != nil {
		return &resizeError{kindRead, err}
	}
	scale.Spec.Replicas = size
	if _, err := sets.UpdateScale(ctx, name, scale, metav1.UpdateOptions{}); err != nil {
		if apierrors.IsInvalid(err) {
			return &resizeError{kindRefused, err}
		}
		return &resizeError{kindRepeat, err}
	}
	return nil
}

// Resize sets the size of a ReplicaSet.
func Resize(ctx context.Context, sets typedapps.ReplicaSetInterface, name string, size int32) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, time.Second, 5*time.Minute, true, func(ctx context.Context) (bool, error) {
		last = resizeOnce(ctx, sets, name, size) // want retry-any-error
		var failure *resizeError
		if errors.As(last, &failure) && failure.kind == kindRepeat {
			return false, nil
		}
		return last == nil, last
	})
	if wait.Interrupted(err) && last != nil {
		return fmt.Errorf("%s was not resized in time: %w", name, last)
	}
	return err
}
