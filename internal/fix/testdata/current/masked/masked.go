package masked

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/fixtures/store"
)

func Format(ctx context.Context, c client.Client, key client.ObjectKey) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node := &corev1.Node{}
		if err := c.Get(ctx, key, node); err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		if err := c.Update(ctx, node); err != nil {
			return fmt.Errorf("100%% of %v: %s", key, err.Error())
		}
		return nil
	})
}

func Text(ctx context.Context, c client.Client, key client.ObjectKey) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node := &corev1.Node{}
		if err := c.Get(ctx, key, node); err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		if err := c.Update(ctx, node); err != nil {
			return errors.New(err.Error())
		}
		return nil
	})
}

func OtherPackage(ctx context.Context, c client.Client, key client.ObjectKey) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node := &corev1.Node{}
		if err := c.Get(ctx, key, node); err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		return store.Save(ctx, c, node)
	})
}

func Replaced(ctx context.Context, c client.Client, key client.ObjectKey, node *corev1.Node) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node.Spec.Unschedulable = true
		err := c.Update(ctx, node)
		if err == nil {
			return nil
		}
		err = c.Get(ctx, key, node)
		if err != nil {
			log.Print(err)
		}
		return err
	})
}

func Condition(ctx context.Context, c client.Client, key client.ObjectKey) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		node := &corev1.Node{}
		if err := c.Get(ctx, key, node); err != nil {
			return false, err
		}
		node.Spec.Unschedulable = true
		if err := c.Update(ctx, node); err != nil {
			return false, err
		}
		return true, nil
	})
}
