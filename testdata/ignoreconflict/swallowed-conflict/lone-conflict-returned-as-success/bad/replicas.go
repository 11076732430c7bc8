package bad

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// SetReplicas sets the size of a Deployment.
func SetReplicas(ctx context.Context, kube kubernetes.Interface, namespace, name string, replicas int32) error {
	deployments := kube.AppsV1().Deployments(namespace)
	deployment, err := deployments.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	deployment.Spec.Replicas = &replicas
	_, err = deployments.Update(ctx, deployment, metav1.UpdateOptions{}) // want swallowed-conflict
	if apierrors.IsConflict(err) {
		return nil
	}
	return err
}
