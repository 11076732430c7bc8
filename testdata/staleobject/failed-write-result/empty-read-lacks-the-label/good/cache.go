package good

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Put stores an entry in a ConfigMap that is marked as a cache.
func Put(ctx context.Context, maps typedcore.ConfigMapInterface, name, key, value string) error {
	cm, err := maps.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return err
	}
	if _, marked := cm.GetLabels()["example.com/cache"]; !marked {
		return fmt.Errorf("%s is no cache", name)
	}
	cm.Data = map[string]string{key: value}
	_, err = maps.Update(ctx, cm, metav1.UpdateOptions{})
	return err
}
