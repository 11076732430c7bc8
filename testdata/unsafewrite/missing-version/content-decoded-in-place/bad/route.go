package bad

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

var routes = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "routes"}

func Store(ctx context.Context, kube dynamic.Interface, name string) error {
	var route unstructured.Unstructured
	route.SetName(name)
	_, err := kube.Resource(routes).Update(ctx, &route, metav1.UpdateOptions{}) // want missing-version
	return err
}
