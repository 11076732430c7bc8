package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

const refKey = "passwordSecret"

func stash(ctx context.Context, secrets typedcore.SecretInterface, source string, password []byte) (string, error) {
	created, err := secrets.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{GenerateName: source + "-"},
		Data:       map[string][]byte{"password": password},
	}, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return created.Name, nil
}

// SetPassword stores a data source's password and links it from the settings.
func SetPassword(ctx context.Context, cs kubernetes.Interface, ns, source string, password []byte) error {
	secrets, settings := cs.CoreV1().Secrets(ns), cs.CoreV1().ConfigMaps(ns)
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		cm, err := settings.Get(ctx, source, metav1.GetOptions{})
		if err != nil {
			return err
		}
		ref, err := stash(ctx, secrets, source, password)
		if err != nil {
			return err
		}
		metav1.SetMetaDataAnnotation(&cm.ObjectMeta, refKey, ref)
		_, err = settings.Update(ctx, cm, metav1.UpdateOptions{}) // want strict effect-in-retry
		return err
	})
}
