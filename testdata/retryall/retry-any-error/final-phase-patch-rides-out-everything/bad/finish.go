package bad

import (
	"context"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	phaseKey    = "example.com/phase"
	finishedKey = "example.com/finished-at"
)

var patience = wait.Backoff{Steps: 6, Duration: 500 * time.Millisecond, Factor: 2, Jitter: 0.1}

// Finish records the outcome of an export on its Job.
func Finish(ctx context.Context, c client.Client, job *batchv1.Job, phase string) error {
	before := job.DeepCopy()
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, phaseKey, phase)
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, finishedKey, time.Now().UTC().Format(time.RFC3339))

	err := retry.OnError(patience, repeatable, func() error {
		return sendDifference(ctx, c, before, job) // want strict retry-any-error
	})
	if err != nil {
		return fmt.Errorf("recording phase %s: %w", phase, err)
	}
	return nil
}

func repeatable(err error) bool {
	return err != nil
}

func sendDifference(ctx context.Context, c client.Client, before, after client.Object) error {
	return c.Patch(ctx, after, client.MergeFrom(before))
}
