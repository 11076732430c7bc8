package good

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
)

type Reloader struct {
	API kubernetes.Interface
}

func (r *Reloader) Roll(ctx context.Context, ns, hash string, names []string) error {
	deployments := r.API.AppsV1().Deployments(ns)
	var errs []error
	for _, name := range names {
		dep, err := deployments.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			errs = append(errs, err)
			continue
		}
		if !mark(dep, hash) {
			continue
		}
		if _, updateErr := deployments.Update(ctx, dep, metav1.UpdateOptions{}); updateErr != nil {
			errs = append(errs, updateErr)
			continue
		}
		klog.InfoS("Rolled", "deployment", name)
	}
	return utilerrors.NewAggregate(errs)
}

func mark(dep *appsv1.Deployment, hash string) bool {
	const key = "example.com/config-hash"
	if dep.Spec.Template.Annotations[key] == hash {
		return false
	}
	metav1.SetMetaDataAnnotation(&dep.Spec.Template.ObjectMeta, key, hash)
	return true
}
