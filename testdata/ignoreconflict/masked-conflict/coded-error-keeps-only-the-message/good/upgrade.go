package good

import (
	"context"
	"fmt"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"

	"example.com/fixtures/ignoreconflict/masked-conflict/coded-error-keeps-only-the-message/good/releases"
)

func Supersede(ctx context.Context, cs kubernetes.Interface, ns string, older []string) error {
	d := releases.Driver{Secrets: cs.CoreV1().Secrets(ns)}
	for _, name := range older {
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			return d.SetState(ctx, name, "superseded")
		})
		if err != nil {
			return fmt.Errorf("release %s: %w", name, err)
		}
	}
	return nil
}
