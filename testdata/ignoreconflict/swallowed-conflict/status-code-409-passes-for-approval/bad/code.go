package bad

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

var requests = schema.GroupVersionResource{Group: "access.example.com", Version: "v1", Resource: "accessrequests"}

// Approve grants an access request.
func Approve(ctx context.Context, dyn dynamic.Interface, name, approver string) error {
	api := dyn.Resource(requests)
	req, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if err := unstructured.SetNestedField(req.Object, approver, "status", "approvedBy"); err != nil {
		return err
	}
	_, err = api.UpdateStatus(ctx, req, metav1.UpdateOptions{}) // want swallowed-conflict
	var status *apierrors.StatusError
	if errors.As(err, &status) {
		switch status.Status().Code {
		case http.StatusConflict:
			return nil
		case http.StatusForbidden:
			return fmt.Errorf("%s may not approve: %w", approver, err)
		}
	}
	return err
}
