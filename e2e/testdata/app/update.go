package main

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var configMaps = corev1.SchemeGroupVersion.WithResource("configmaps")

func (a *app) updateTyped(ctx context.Context) error {
	maps := a.typed.CoreV1().ConfigMaps(a.namespace)
	cm, err := maps.Get(ctx, subject, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("reading: %w", err)
	}
	cm.Data["log"] += "app;"
	if _, err := maps.Update(ctx, cm, metav1.UpdateOptions{}); err != nil {
		return fmt.Errorf("writing: %w", err)
	}
	fmt.Print(cm.Data["log"])
	return nil
}

func (a *app) updateDynamic(ctx context.Context) error {
	maps := a.dynamic.Resource(configMaps).Namespace(a.namespace)
	obj, err := maps.Get(ctx, subject, metav1.GetOptions{})
	if err != nil {
		return err
	}
	old, _, _ := unstructured.NestedString(obj.Object, "data", "log")
	if err := unstructured.SetNestedField(obj.Object, old+"app;", "data", "log"); err != nil {
		return err
	}
	_, err = maps.Update(ctx, obj, metav1.UpdateOptions{})
	return err
}

func (a *app) updateRuntime(ctx context.Context) error {
	var cm corev1.ConfigMap
	if err := a.client.Get(ctx, a.key, &cm); err != nil {
		return err
	}
	cm.Data["log"] += "app;"
	return a.client.Update(ctx, &cm)
}

func (a *app) updateListed(ctx context.Context) error {
	var list corev1.ConfigMapList
	if err := a.client.List(ctx, &list, client.InNamespace(a.namespace)); err != nil {
		return err
	}
	for _, cm := range list.Items {
		cm.Data["log"] += "app;"
		if err := a.client.Update(ctx, &cm); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) retryAnyError(ctx context.Context) error {
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, 2*time.Second, true, func(ctx context.Context) (bool, error) {
		cm := &corev1.ConfigMap{}
		if err := a.client.Get(ctx, a.key, cm); err != nil {
			return false, err
		}
		cm.Data["no such key is allowed"] = "app;"
		if err := a.client.Update(ctx, cm); err != nil {
			return false, nil
		}
		return true, nil
	})
}

func (a *app) retryResultIgnored(ctx context.Context) error {
	for range 3 {
		cm := &corev1.ConfigMap{}
		if err := a.client.Get(ctx, a.key, cm); err != nil {
			return err
		}
		cm.Data["log"] += "app;"
		if err := a.client.Update(ctx, cm); !apierrors.IsConflict(err) {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

func (a *app) masked(ctx context.Context) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		cm := &corev1.ConfigMap{}
		if err := a.client.Get(ctx, a.key, cm); err != nil {
			return err
		}
		cm.Data["log"] += "app;"
		if err := a.client.Update(ctx, cm); err != nil {
			return fmt.Errorf("writing: %v", err)
		}
		return nil
	})
}

func (a *app) staleRetry(ctx context.Context) error {
	maps := a.typed.CoreV1().ConfigMaps(a.namespace)
	cm, err := maps.Get(ctx, subject, metav1.GetOptions{})
	if err != nil {
		return err
	}
	cm.Data["log"] += "app;"
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := maps.Update(ctx, cm, metav1.UpdateOptions{})
		return err
	})
}

func (a *app) lostMutation(ctx context.Context) error {
	cm := &corev1.ConfigMap{}
	if err := a.client.Get(ctx, a.key, cm); err != nil {
		return err
	}
	cm.Data["log"] += "app;"
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := a.client.Get(ctx, a.key, cm); err != nil {
			return err
		}
		return a.client.Update(ctx, cm)
	})
}

func (a *app) staleAfterWrite(ctx context.Context) error {
	maps := a.typed.CoreV1().ConfigMaps(a.namespace)
	cm, err := maps.Get(ctx, subject, metav1.GetOptions{})
	if err != nil {
		return err
	}
	cm.Data["log"] += "one;"
	if _, err := maps.Update(ctx, cm, metav1.UpdateOptions{}); err != nil {
		return err
	}
	cm.Data["log"] += "two;"
	_, err = maps.Update(ctx, cm, metav1.UpdateOptions{})
	return err
}

func (a *app) unlockedPatch(ctx context.Context) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		cm := &corev1.ConfigMap{}
		if err := a.client.Get(ctx, a.key, cm); err != nil {
			return err
		}
		base := cm.DeepCopy()
		cm.Finalizers = append(cm.Finalizers, "example.com/app")
		return a.client.Patch(ctx, cm, client.MergeFrom(base))
	})
}
