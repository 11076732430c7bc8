package main

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/util/retry"
)

func unanswered(err error) bool { return utilnet.IsProbableEOF(err) || utilnet.IsConnectionReset(err) }

func (a *app) createTyped(ctx context.Context) error {
	want := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: subject}, Data: map[string]string{"log": "app;"}}
	return retry.OnError(retry.DefaultRetry, unanswered, func() error {
		_, err := a.typed.CoreV1().ConfigMaps(a.namespace).Create(ctx, want, metav1.CreateOptions{})
		return err
	})
}

func (a *app) createRuntime(ctx context.Context) error {
	want := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: subject},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}},
	}
	return retry.OnError(retry.DefaultRetry, unanswered, func() error { return a.client.Create(ctx, want) })
}

func (a *app) createDefaulted(ctx context.Context) error {
	labels := map[string]string{"app": subject}
	pod := corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "demo"}}}
	want := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: subject},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
		},
	}
	return retry.OnError(retry.DefaultRetry, unanswered, func() error { return a.client.Create(ctx, want) })
}

func (a *app) createDynamic(ctx context.Context) error {
	want := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1",
		"kind":       "ConfigMap",
		"metadata":   map[string]any{"name": subject},
		"data":       map[string]string{"log": "app;"},
	}}
	return retry.OnError(retry.DefaultRetry, unanswered, func() error {
		_, err := a.dynamic.Resource(configMaps).Namespace(a.namespace).Create(ctx, want, metav1.CreateOptions{})
		return err
	})
}

func (a *app) createCopied(ctx context.Context) error {
	want := &unstructured.Unstructured{}
	if err := want.UnmarshalJSON([]byte(`{"apiVersion":"v1","kind":"ConfigMap","data":{"log":"app;"}}`)); err != nil {
		return err
	}
	want.SetName(subject)
	return retry.OnError(retry.DefaultRetry, unanswered, func() error {
		_, err := a.dynamic.Resource(configMaps).Namespace(a.namespace).Create(ctx, want, metav1.CreateOptions{})
		return err
	})
}

func (a *app) createNamespace(ctx context.Context) error {
	want := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: a.namespace + "-child", Labels: map[string]string{"app": subject}}}
	return retry.OnError(retry.DefaultRetry, unanswered, func() error { return a.client.Create(ctx, want) })
}

func (a *app) replayedUpdate(ctx context.Context) error {
	cm, err := a.typed.CoreV1().ConfigMaps(a.namespace).Get(ctx, subject, metav1.GetOptions{})
	if err != nil {
		return err
	}
	return a.replace(ctx, cm.ResourceVersion)
}

func (a *app) replace(ctx context.Context, version string) error {
	want := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: subject, ResourceVersion: version}, Data: map[string]string{"log": "app;"}}
	return retry.OnError(retry.DefaultRetry, unanswered, func() error {
		_, err := a.typed.CoreV1().ConfigMaps(a.namespace).Update(ctx, want, metav1.UpdateOptions{})
		return err
	})
}

func (a *app) missingVersion(ctx context.Context) error {
	budgets, one := a.typed.PolicyV1().PodDisruptionBudgets(a.namespace), intstr.FromInt32(1)
	want := &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: subject},
		Spec:       policyv1.PodDisruptionBudgetSpec{MinAvailable: &one},
	}
	_, err := budgets.Create(ctx, want, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	_, err = budgets.Update(ctx, want, metav1.UpdateOptions{})
	return err
}

func (a *app) wrongPredicate(ctx context.Context) error {
	err := a.client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: subject}})
	if apierrors.IsConflict(err) {
		return nil
	}
	return err
}

func (a *app) failedWriteResult(ctx context.Context) error {
	want := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: subject}}
	cm, err := a.typed.CoreV1().ConfigMaps(a.namespace).Create(ctx, want, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	return a.typed.CoreV1().ConfigMaps(a.namespace).Delete(ctx, cm.Name, metav1.DeleteOptions{})
}
