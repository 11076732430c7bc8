package bad

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

const reservedBy = "example.com/reserved-by"

// Reserve gives a free node to a tenant.
func Reserve(ctx context.Context, kube kubernetes.Interface, name, tenant string) error {
	api := kube.CoreV1().Nodes()
	seen, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if holder := seen.Annotations[reservedBy]; holder != "" {
		return fmt.Errorf("node %s is reserved by %s", name, holder)
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, reservedBy, tenant)
		_, err = api.Update(ctx, node, metav1.UpdateOptions{}) // want strict stale-precondition
		return err
	})
}
