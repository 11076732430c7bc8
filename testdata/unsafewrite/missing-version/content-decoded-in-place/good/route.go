package good

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

var routes = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "routes"}

func Store(ctx context.Context, kube dynamic.Interface, stored []byte) error {
	var route unstructured.Unstructured
	if err := json.Unmarshal(stored, &route.Object); err != nil {
		return err
	}
	_, err := kube.Resource(routes).Update(ctx, &route, metav1.UpdateOptions{})
	return err
}
