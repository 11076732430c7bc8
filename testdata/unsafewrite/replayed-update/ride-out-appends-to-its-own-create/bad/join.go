package bad

import (
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

var patience = wait.Backoff{Steps: 15, Duration: 400 * time.Millisecond, Factor: 1, Jitter: 0.2}

func createOrEdit(ctx context.Context, api typedcorev1.ConfigMapInterface, first *corev1.ConfigMap, edit func(*corev1.ConfigMap)) error {
	var last error
	err := wait.ExponentialBackoff(patience, func() (bool, error) {
		if _, err := api.Create(ctx, first, metav1.CreateOptions{}); err != nil { // want strict retry-any-error
			last = err
			if apierrors.IsAlreadyExists(err) {
				last = editStored(ctx, api, first.Name, edit)
				return last == nil, nil
			}
			return false, nil
		}
		return true, nil
	})
	if err == nil {
		return nil
	}
	return last
}

func editStored(ctx context.Context, api typedcorev1.ConfigMapInterface, name string, edit func(*corev1.ConfigMap)) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		stored, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		edit(stored)
		_, err = api.Update(ctx, stored, metav1.UpdateOptions{})
		return err
	})
}

// Join adds a member to the roster.
func Join(ctx context.Context, api typedcorev1.ConfigMapInterface, member string) error {
	roster := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "roster", Annotations: map[string]string{"members": member}},
	}
	return createOrEdit(ctx, api, roster, func(stored *corev1.ConfigMap) {
		members := strings.Fields(stored.Annotations["members"])
		metav1.SetMetaDataAnnotation(&stored.ObjectMeta, "members", strings.Join(append(members, member), " "))
	})
}
