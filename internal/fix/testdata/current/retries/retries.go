package retries

import (
	"context"
	"fmt"
	"log"
	"time"

	retrygo "github.com/avast/retry-go/v4"
	"github.com/cenkalti/backoff/v4"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

func OnError(ctx context.Context, nodes typed.NodeInterface) error {
	return retry.OnError(retry.DefaultBackoff, func(error) bool { return true }, func() error {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
		return err
	})
}

func RideOut(ctx context.Context, nodes typed.NodeInterface, patch []byte) error {
	return retry.OnError(retry.DefaultBackoff, func(err error) bool { return err != nil }, func() error {
		_, err := nodes.Patch(ctx, "a", types.MergePatchType, []byte(`{"spec":{"unschedulable":true}}`), metav1.PatchOptions{})
		return err
	})
}

func Backoff(ctx context.Context, nodes typed.NodeInterface) error {
	return backoff.Retry(func() error {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		if _, err := nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
			return fmt.Errorf("cordoning: %w", err)
		}
		return nil
	}, backoff.NewExponentialBackOff())
}

func Do(ctx context.Context, nodes typed.NodeInterface) error {
	return retrygo.Do(func() error {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
		return err
	}, retrygo.Attempts(3))
}

func Poll(ctx context.Context, nodes typed.NodeInterface) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		node.Spec.Unschedulable = true
		if _, err := nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
			log.Printf("trying again: %v", err)
			return false, nil
		}
		return true, nil
	})
}

func SleepLoop(ctx context.Context, nodes typed.NodeInterface) error {
	var last error
	for range 10 {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		if _, last = nodes.Update(ctx, node, metav1.UpdateOptions{}); last == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return fmt.Errorf("cordoning: %w", last)
}

func ReadsAfterFailure(ctx context.Context, nodes typed.NodeInterface, node *corev1.Node) error {
	var writeErr error
	for range 5 {
		node.Spec.Unschedulable = true
		_, writeErr = nodes.Update(ctx, node, metav1.UpdateOptions{})
		if writeErr == nil {
			return nil
		}
		latest, err := nodes.Get(ctx, node.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		node = latest
	}
	return writeErr
}

func FallsThrough(ctx context.Context, nodes typed.NodeInterface, done func()) error {
	for range 3 {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		if node.Spec.Unschedulable {
			break
		}
		node.Spec.Unschedulable = true
		if _, err = nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
			if !apierrors.IsConflict(err) {
				return fmt.Errorf("cordoning: %w", err)
			}
			time.Sleep(time.Second)
			continue
		}
		break
	}
	done()
	return nil
}

func ResultUnused(ctx context.Context, nodes typed.NodeInterface) error {
	retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
		return err
	})
	log.Print("cordoned")
	return nil
}

func Handwritten(ctx context.Context, nodes typed.NodeInterface) error {
	for {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
		if !apierrors.IsConflict(err) {
			return err
		}
	}
}
