package bad

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

// SetZone labels a node with its zone.
func SetZone(ctx context.Context, kube kubernetes.Interface, name, zone string) error {
	api := kube.CoreV1().Nodes()
	node, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	metav1.SetMetaDataLabel(&node.ObjectMeta, "example.com/zone", zone)
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		latest, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.ResourceVersion = latest.ResourceVersion
		_, err = api.Update(ctx, node, metav1.UpdateOptions{}) // want stale-overwrite
		return err
	})
}
