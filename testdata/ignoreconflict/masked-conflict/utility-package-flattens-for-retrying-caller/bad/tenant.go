package bad

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"example.com/fixtures/ignoreconflict/masked-conflict/utility-package-flattens-for-retrying-caller/bad/kubeutil"
)

// Syncer keeps the namespaces of one tenant up to date.
type Syncer struct {
	Kube   *kubeutil.Helper
	Tenant string
}

// Sync claims each of the given namespaces for the tenant.
func (s *Syncer) Sync(ctx context.Context, stages []string) error {
	for _, stage := range stages {
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			return s.claim(ctx, s.Tenant+"-"+stage) // want masked-conflict
		})
		if err != nil {
			return fmt.Errorf("stage %s: %w", stage, err)
		}
	}
	return nil
}

func (s *Syncer) claim(ctx context.Context, name string) error {
	ns, err := s.Kube.Namespace(ctx, name)
	if err != nil {
		return err
	}
	metav1.SetMetaDataLabel(&ns.ObjectMeta, "example.com/tenant", s.Tenant)
	if err := s.Kube.SaveNamespace(ctx, ns); err != nil {
		return fmt.Errorf("claiming for %s: %w", s.Tenant, err)
	}
	return nil
}
