package bad

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

func viewerRole(groups []string) *rbacv1.ClusterRole {
	return &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: "mesh-viewer"},
		Rules: []rbacv1.PolicyRule{{
			APIGroups: groups,
			Resources: []string{"*"},
			Verbs:     []string{"get", "list", "watch"},
		}},
	}
}

// InstallViewerRole creates or replaces the role and reports whether it is new.
func InstallViewerRole(ctx context.Context, cs kubernetes.Interface, groups []string) (bool, error) {
	roles := cs.RbacV1().ClusterRoles()
	want := viewerRole(groups)
	_, err := roles.Create(ctx, want, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		return err == nil, err
	}
	return false, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := roles.Get(ctx, want.Name, metav1.GetOptions{})
		if err != nil {
			return fmt.Errorf("reading role %s: %v", want.Name, err)
		}
		want.ResourceVersion = stored.ResourceVersion
		if _, err := roles.Update(ctx, want, metav1.UpdateOptions{}); err != nil { // want masked-conflict
			return fmt.Errorf("replacing role %s: %v", want.Name, err)
		}
		return nil
	})
}
