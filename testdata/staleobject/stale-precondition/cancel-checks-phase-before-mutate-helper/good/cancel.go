package good

import (
	"context"
	"errors"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Service struct {
	Client client.Client
	Live   client.Reader
}

func (s *Service) mutate(ctx context.Context, key client.ObjectKey, edit func(*Run) error) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		run := &Run{}
		if err := s.Live.Get(ctx, key, run); err != nil {
			return err
		}
		if err := edit(run); err != nil {
			return err
		}
		return s.Client.Status().Update(ctx, run)
	})
}

var ErrFinished = errors.New("run has finished")

func (s *Service) Cancel(ctx context.Context, key client.ObjectKey) error {
	return s.mutate(ctx, key, func(run *Run) error {
		if run.Status.Phase != "Running" {
			return ErrFinished
		}
		run.Status.Phase = "Cancelled"
		return nil
	})
}
