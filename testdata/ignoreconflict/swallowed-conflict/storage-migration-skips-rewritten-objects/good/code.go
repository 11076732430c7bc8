package good

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

// Migrate stores every object of a resource in the current storage version.
func Migrate(ctx context.Context, dyn dynamic.Interface, gvr schema.GroupVersionResource) error {
	opts := metav1.ListOptions{Limit: 200}
	for {
		page, err := dyn.Resource(gvr).List(ctx, opts)
		if err != nil {
			return err
		}
		for i := range page.Items {
			if err := rewrite(ctx, dyn.Resource(gvr), &page.Items[i]); err != nil {
				return err
			}
		}
		if opts.Continue = page.GetContinue(); opts.Continue == "" {
			return nil
		}
	}
}

func rewrite(ctx context.Context, api dynamic.NamespaceableResourceInterface, obj *unstructured.Unstructured) error {
	_, err := api.Namespace(obj.GetNamespace()).Update(ctx, obj, metav1.UpdateOptions{})
	if err == nil || apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil
	}
	return fmt.Errorf("rewriting %s: %w", obj.GetName(), err)
}
