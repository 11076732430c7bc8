package bad

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes"
	appslisters "k8s.io/client-go/listers/apps/v1"
	"k8s.io/client-go/util/retry"
)

// SetControl changes the StatefulSets of a database.
type SetControl struct {
	API    kubernetes.Interface
	Lister appslisters.StatefulSetLister
}

// Resize sets the replica count of a StatefulSet.
func (c *SetControl) Resize(ctx context.Context, observed *appsv1.StatefulSet, replicas int32) error {
	ns, name := observed.Namespace, observed.Name
	current := observed.DeepCopy()
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		current.Spec.Replicas = &replicas
		_, writeErr := c.API.AppsV1().StatefulSets(ns).Update(ctx, current, metav1.UpdateOptions{}) // want stale-retry
		if writeErr == nil {
			return nil
		}
		if newer, err := c.Lister.StatefulSets(ns).Get(name); err != nil {
			current = newer.DeepCopy()
		} else {
			utilruntime.HandleError(fmt.Errorf("refreshing %s/%s: %w", ns, name, err))
		}
		return writeErr
	})
}
