package versions

import (
	"context"
	"encoding/json"
	"fmt"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcoordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func AfterCreate(ctx context.Context, leases typedcoordination.LeaseInterface, spec coordinationv1.LeaseSpec) error {
	want := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: "lock"}, Spec: spec}
	_, err := leases.Create(ctx, want, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	_, err = leases.Update(ctx, want, metav1.UpdateOptions{})
	return err
}

func InPlace(ctx context.Context, c client.Client, spec coordinationv1.LeaseSpec) error {
	want := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "lock"}, Spec: spec}
	if err := c.Update(ctx, want); err != nil {
		return fmt.Errorf("storing the lease: %w", err)
	}
	return nil
}

func Lock(ctx context.Context, c client.Client, key client.ObjectKey) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node := &corev1.Node{}
		if err := c.Get(ctx, key, node); err != nil {
			return err
		}
		patch := client.MergeFrom(node.DeepCopy())
		node.Finalizers = append(node.Finalizers, "example.com/hold")
		return c.Patch(ctx, node, patch)
	})
}

func LockMap(ctx context.Context, nodes typed.NodeInterface) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		body, err := json.Marshal(map[string]any{
			"metadata": map[string]any{"finalizers": append(node.Finalizers, "example.com/hold")},
		})
		if err != nil {
			return err
		}
		_, err = nodes.Patch(ctx, "a", types.MergePatchType, body, metav1.PatchOptions{})
		return err
	})
}
