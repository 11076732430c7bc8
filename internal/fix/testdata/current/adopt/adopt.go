package adopt

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Typed(ctx context.Context, maps typed.ConfigMapInterface, data map[string]string) (*corev1.ConfigMap, error) {
	want := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "gateway", Labels: map[string]string{"app": "gateway"}},
		Data:       data,
	}
	return maps.Create(ctx, want, metav1.CreateOptions{})
}

func Inline(ctx context.Context, namespaces typed.NamespaceInterface, team string) error {
	if _, err := namespaces.Create(ctx, &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: team, Labels: map[string]string{"team": team}},
	}, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("creating %s: %w", team, err)
	}
	return nil
}

type Maker struct {
	client.Client
	APIReader client.Reader
}

// +kubebuilder:rbac:groups="",resources=services,verbs=create

func (m *Maker) Service(ctx context.Context, name string) error {
	service := corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}},
	}
	service.Annotations = map[string]string{"for": name}
	return m.Create(ctx, &service)
}

// +kubebuilder:rbac:groups=apps,resources=deployments;daemonsets,verbs=create;get

func Defaulted(ctx context.Context, c client.Client, spec appsv1.DeploymentSpec) error {
	web := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"}, Spec: spec}
	if err := c.Create(ctx, web); err != nil {
		return err
	}
	fmt.Println(web.UID)
	return nil
}

func WriteOnlyField(ctx context.Context, secrets typed.SecretInterface, token string) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "token"}, StringData: map[string]string{"token": token}}
	_, err := secrets.Create(ctx, secret, metav1.CreateOptions{})
	return err
}

func Dynamic(ctx context.Context, api dynamic.ResourceInterface) error {
	backup := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1",
		"kind":       "Backup",
		"metadata":   map[string]any{"name": "nightly"},
		"spec":       map[string]any{"keep": 7},
	}}
	_, err := api.Create(ctx, backup, metav1.CreateOptions{})
	return err
}

func LeftAnyKind(ctx context.Context, c client.Client, obj client.Object) error {
	obj.SetName("fixed")
	return c.Create(ctx, obj)
}

func Replayed(ctx context.Context, maps typed.ConfigMapInterface, version string, data map[string]string) error {
	want := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings", ResourceVersion: version}, Data: data}
	return retry.OnError(retry.DefaultBackoff, apierrors.IsTimeout, func() error {
		_, err := maps.Update(ctx, want, metav1.UpdateOptions{})
		return err
	})
}

func LeftIncrement(ctx context.Context, maps typed.ConfigMapInterface) error {
	cm, err := maps.Get(ctx, "tally", metav1.GetOptions{})
	if err != nil {
		return err
	}
	cm.Data["marks"] += "|"
	return retry.OnError(retry.DefaultBackoff, apierrors.IsTimeout, func() error {
		_, err := maps.Update(ctx, cm, metav1.UpdateOptions{})
		return err
	})
}
