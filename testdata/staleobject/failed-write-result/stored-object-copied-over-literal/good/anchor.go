package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Anchor returns the UID of the ConfigMap, whoever created it.
func Anchor(ctx context.Context, c client.Client, key client.ObjectKey) (types.UID, error) {
	anchor := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	err := c.Create(ctx, anchor)
	if apierrors.IsAlreadyExists(err) {
		stored := &corev1.ConfigMap{}
		if c.Get(ctx, key, stored) == nil {
			*anchor, err = *stored, nil
		}
	}
	if err != nil {
		return "", err
	}
	return anchor.UID, nil
}
