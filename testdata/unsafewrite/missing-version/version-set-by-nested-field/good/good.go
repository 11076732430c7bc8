package good

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

var routes = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "routes"}

func Point(ctx context.Context, dyn dynamic.Interface, name, host string) error {
	api := dyn.Resource(routes).Namespace("edge")
	body := map[string]any{
		"apiVersion": "example.com/v1",
		"kind":       "Route",
		"metadata":   map[string]any{"name": name},
		"spec":       map[string]any{"host": host},
	}
	want := &unstructured.Unstructured{Object: body}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if err := unstructured.SetNestedField(body, live.GetResourceVersion(), "metadata", "resourceVersion"); err != nil {
			return err
		}
		_, err = api.Update(ctx, want, metav1.UpdateOptions{})
		return err
	})
}
