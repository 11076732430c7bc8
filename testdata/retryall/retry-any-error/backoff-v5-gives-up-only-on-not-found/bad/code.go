package bad

import (
	"context"

	"github.com/cenkalti/backoff/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

var certificates = schema.GroupVersionResource{Group: "pki.example.com", Version: "v1", Resource: "certificates"}

func sortOut(err error) error {
	if apierrors.IsNotFound(err) {
		return backoff.Permanent(err)
	}
	return err
}

// Renew asks the issuer for a new certificate.
func Renew(ctx context.Context, dyn dynamic.Interface, ns, name, serial string) (*unstructured.Unstructured, error) {
	api := dyn.Resource(certificates).Namespace(ns)
	attempt := func() (*unstructured.Unstructured, error) {
		cert, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return nil, sortOut(err)
		}
		if err := unstructured.SetNestedField(cert.Object, serial, "spec", "serial"); err != nil {
			return nil, backoff.Permanent(err)
		}
		stored, err := api.Update(ctx, cert, metav1.UpdateOptions{}) // want retry-any-error
		return stored, sortOut(err)
	}
	return backoff.Retry(ctx, attempt, backoff.WithMaxTries(8))
}
