package guarded

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

func NoRetry(ctx context.Context, api dynamic.ResourceInterface, name string) error {
	obj, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	obj.SetLabels(map[string]string{"seen": "true"})
	_, err = api.Update(ctx, obj, metav1.UpdateOptions{})
	return err
}

func Masked(ctx context.Context, api dynamic.ResourceInterface, name string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		obj, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return fmt.Errorf("reading %s: %v", name, err)
		}
		obj.SetLabels(map[string]string{"seen": "true"})
		if _, err := api.Update(ctx, obj, metav1.UpdateOptions{}); err != nil {
			return fmt.Errorf("labelling %s: %v", name, err)
		}
		return nil
	})
}

func AnyError(ctx context.Context, api dynamic.ResourceInterface, name string) error {
	return retry.OnError(retry.DefaultRetry, func(error) bool { return true }, func() error {
		obj, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		obj.SetLabels(map[string]string{"seen": "true"})
		_, err = api.Update(ctx, obj, metav1.UpdateOptions{})
		return err
	})
}

func ReadOutside(ctx context.Context, api dynamic.ResourceInterface, name string) error {
	obj, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	obj.SetLabels(map[string]string{"seen": "true"})
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := api.Update(ctx, obj, metav1.UpdateOptions{})
		return err
	}); err != nil {
		return fmt.Errorf("labelling %s: %w", name, err)
	}
	return nil
}
