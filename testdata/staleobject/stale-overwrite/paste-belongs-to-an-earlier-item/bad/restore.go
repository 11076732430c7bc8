package bad

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

func Restore(ctx context.Context, configs typed.ConfigMapInterface, names []string) error {
	for _, name := range names {
		config, err := configs.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		config.Data = map[string]string{"restored": "true"}
		_, err = configs.Update(ctx, config, metav1.UpdateOptions{})
		if apierrors.IsConflict(err) {
			newest, getErr := configs.Get(ctx, name, metav1.GetOptions{})
			if getErr != nil {
				return getErr
			}
			config.ResourceVersion = newest.ResourceVersion
			_, err = configs.Update(ctx, config, metav1.UpdateOptions{}) // want stale-overwrite
		}
		if err != nil {
			return err
		}
	}
	return nil
}
