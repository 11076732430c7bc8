package good

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Hibernate scales every Deployment of a namespace to zero.
func Hibernate(ctx context.Context, kube kubernetes.Interface, ns string) error {
	api := kube.AppsV1().Deployments(ns)
	list, err := api.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var zero int32
	for i := range list.Items {
		d := &list.Items[i]
		if d.Labels["example.com/always-on"] == "true" {
			continue
		}
		d.Spec.Replicas = &zero
		_, err = api.Update(ctx, d, metav1.UpdateOptions{})
		if err != nil {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("hibernating %s: %w", ns, err)
	}
	return nil
}
