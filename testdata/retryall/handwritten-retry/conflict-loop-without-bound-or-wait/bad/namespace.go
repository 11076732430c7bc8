package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
)

type step func(context.Context, typedcorev1.NamespaceInterface, *corev1.Namespace) (*corev1.Namespace, error)

func untilAccepted(ctx context.Context, api typedcorev1.NamespaceInterface, ns *corev1.Namespace, write step) (result *corev1.Namespace, err error) {
	latest := ns
	for {
		result, err = write(ctx, api, latest) // want strict handwritten-retry
		if err == nil {
			return result, nil
		}
		if !apierrors.IsConflict(err) {
			return nil, err
		}
		latest, err = api.Get(ctx, latest.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
	}
}

func markDraining(ctx context.Context, api typedcorev1.NamespaceInterface, ns *corev1.Namespace) (*corev1.Namespace, error) {
	changed := ns.DeepCopy()
	metav1.SetMetaDataLabel(&changed.ObjectMeta, "example.com/phase", "draining")
	return api.Update(ctx, changed, metav1.UpdateOptions{})
}

// Drain marks a namespace so that no new work is placed in it.
func Drain(ctx context.Context, kube kubernetes.Interface, ns *corev1.Namespace) (*corev1.Namespace, error) {
	return untilAccepted(ctx, kube.CoreV1().Namespaces(), ns, markDraining)
}
