package bad

import (
	"context"
	"log"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

func label(ctx context.Context, pods typed.PodInterface, name string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		pod, err := pods.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		pod.Labels = map[string]string{"seen": "true"}
		_, err = pods.Update(ctx, pod, metav1.UpdateOptions{})
		return err
	})
}

func Tolerant(ctx context.Context, pods typed.PodInterface, name string) {
	if err := label(ctx, pods, name); apierrors.IsNotFound(err) { // want strict dropped-write-error
		log.Print("gone")
	}
}
