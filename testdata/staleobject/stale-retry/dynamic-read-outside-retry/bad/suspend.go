package bad

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

var backups = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "backups"}

// Suspend stops a backup schedule.
func Suspend(ctx context.Context, dyn dynamic.Interface, namespace, name string) error {
	api := dyn.Resource(backups).Namespace(namespace)
	obj, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if err := unstructured.SetNestedField(obj.Object, true, "spec", "suspend"); err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := api.Update(ctx, obj, metav1.UpdateOptions{}) // want stale-retry
		return err
	})
}
