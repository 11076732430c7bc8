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

// Run marks unclaimed volumes as available until ctx ends.
func Run(ctx context.Context, kube kubernetes.Interface) error {
	factory := informers.NewSharedInformerFactory(kube, 0)
	volumes := factory.Core().V1().PersistentVolumes()
	c := &controller{kube: kube}
	_, err := volumes.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { c.volumeChanged(ctx, obj) },
		UpdateFunc: func(_, obj any) { c.volumeChanged(ctx, obj) },
	})
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())
	<-ctx.Done()
	return nil
}

func (c *controller) volumeChanged(ctx context.Context, obj any) {
	volume, ok := obj.(*corev1.PersistentVolume)
	if !ok {
		return
	}
	if err := c.sync(ctx, volume); err != nil { // want strict swallowed-conflict
		if apierrors.IsConflict(err) {
			klog.V(3).InfoS("Volume changed meanwhile", "volume", volume.Name, "err", err)
		} else {
			klog.ErrorS(err, "Sync failed", "volume", volume.Name)
		}
	}
}

func (c *controller) sync(ctx context.Context, volume *corev1.PersistentVolume) error {
	if volume.Spec.ClaimRef != nil || volume.Status.Phase == corev1.VolumeAvailable {
		return nil
	}
	changed := volume.DeepCopy()
	changed.Status.Phase = corev1.VolumeAvailable
	_, err := c.kube.CoreV1().PersistentVolumes().UpdateStatus(ctx, changed, metav1.UpdateOptions{})
	return err
}
