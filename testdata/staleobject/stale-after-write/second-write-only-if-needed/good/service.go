package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

func Wake(ctx context.Context, services typedcore.ServiceInterface, name, host string) error {
	service, err := services.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	service, err = services.Patch(ctx, service.Name, types.MergePatchType, []byte(`{"metadata":{"labels":{"idle":null}}}`), metav1.PatchOptions{})
	if err != nil {
		return err
	}
	return point(ctx, services, service, host)
}

func point(ctx context.Context, services typedcore.ServiceInterface, service *corev1.Service, host string) error {
	var err error
	if service.Spec.ExternalName != host || service.Spec.ClusterIP != "" {
		service.Spec.ExternalName, service.Spec.ClusterIP = host, ""
		_, err = services.Update(ctx, service, metav1.UpdateOptions{})
	}
	return err
}
