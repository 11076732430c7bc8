package bad

import (
	"context"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

func Start(ctx context.Context, secrets typed.SecretInterface) {
	secret, err := secrets.Get(ctx, "ca", metav1.GetOptions{})
	if err != nil {
		return
	}
	secret.Labels = map[string]string{"checked": "true"}
	stored, err := secrets.Update(ctx, secret, metav1.UpdateOptions{}) // want update-no-retry
	if err != nil || len(stored.Data) == 0 {
		log.Print(err)
		os.Exit(1)
	}
}
