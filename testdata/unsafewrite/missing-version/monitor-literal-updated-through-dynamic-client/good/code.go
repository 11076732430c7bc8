package good

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

var monitors = schema.GroupVersionResource{Group: "monitoring.coreos.com", Version: "v1", Resource: "servicemonitors"}

func monitorFor(app string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "monitoring.coreos.com/v1",
		"kind":       "ServiceMonitor",
		"metadata":   map[string]any{"name": app},
		"spec":       map[string]any{"jobLabel": app},
	}}
}

// Expose makes Prometheus scrape an application.
func Expose(ctx context.Context, dyn dynamic.Interface, namespace, app string) error {
	api := dyn.Resource(monitors).Namespace(namespace)
	want := monitorFor(app)
	_, err := api.Create(ctx, want, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	stored, err := api.Get(ctx, app, metav1.GetOptions{})
	if err != nil {
		return err
	}
	want.SetResourceVersion(stored.GetResourceVersion())
	_, err = api.Update(ctx, want, metav1.UpdateOptions{})
	return err
}
