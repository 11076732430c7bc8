package good

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

func save(ctx context.Context, api dynamic.ResourceInterface, u *unstructured.Unstructured) error {
	out, err := api.Update(ctx, u, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	u.SetUnstructuredContent(out.UnstructuredContent())
	return nil
}

func Accept(ctx context.Context, api dynamic.ResourceInterface, name string) error {
	u, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	controllerutil.AddFinalizer(u, "example.com/order")
	if err := save(ctx, api, u); err != nil {
		return err
	}
	if err := unstructured.SetNestedField(u.Object, "Accepted", "status", "phase"); err != nil {
		return err
	}
	_, err = api.UpdateStatus(ctx, u, metav1.UpdateOptions{})
	return err
}
