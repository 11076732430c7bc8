package bad

import (
	"context"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Sync lets a deleted volume go, and stores its status if that has changed.
func Sync(ctx context.Context, api typedcore.PersistentVolumeInterface, name string) (err error) {
	volume, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	before := volume.DeepCopy()
	defer func() {
		if err == nil && !reflect.DeepEqual(before.Status, volume.Status) {
			_, err = api.UpdateStatus(ctx, volume, metav1.UpdateOptions{})
		}
	}()
	volume.Status.Message = "seen"
	if volume.DeletionTimestamp != nil {
		volume.Finalizers = nil
		_, err = api.Update(ctx, volume, metav1.UpdateOptions{}) // want strict stale-after-write
	}
	return err
}
