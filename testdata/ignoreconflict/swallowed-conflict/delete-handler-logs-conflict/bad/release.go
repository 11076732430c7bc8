package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

type controller struct {
	kube kubernetes.Interface
}

// Run releases the volumes of deleted claims until ctx ends.
func Run(ctx context.Context, kube kubernetes.Interface) error {
	factory := informers.NewSharedInformerFactory(kube, 0)
	c := &controller{kube: kube}
	_, err := factory.Core().V1().PersistentVolumeClaims().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		DeleteFunc: func(obj any) { c.claimDeleted(ctx, obj) },
	})
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())
	<-ctx.Done()
	return nil
}

func (c *controller) claimDeleted(ctx context.Context, obj any) {
	if tombstone, ok := obj.(cache.DeletedFinalStateUnknown); ok {
		obj = tombstone.Obj
	}
	claim, ok := obj.(*corev1.PersistentVolumeClaim)
	if !ok || claim.Spec.VolumeName == "" {
		return
	}
	if err := c.release(ctx, claim); err != nil { // want swallowed-conflict
		if apierrors.IsConflict(err) {
			klog.V(3).InfoS("Volume changed meanwhile", "volume", claim.Spec.VolumeName, "err", err)
		} else {
			klog.ErrorS(err, "Release failed", "volume", claim.Spec.VolumeName)
		}
	}
}

func (c *controller) release(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	volumes := c.kube.CoreV1().PersistentVolumes()
	volume, err := volumes.Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if volume.Spec.ClaimRef == nil || volume.Spec.ClaimRef.UID != claim.UID {
		return nil
	}
	volume.Status.Phase = corev1.VolumeReleased
	_, err = volumes.UpdateStatus(ctx, volume, metav1.UpdateOptions{})
	return err
}
