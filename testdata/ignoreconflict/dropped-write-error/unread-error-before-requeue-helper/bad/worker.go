package bad

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"
)

type Worker struct {
	Maps  typedcore.ConfigMapInterface
	Queue workqueue.TypedRateLimitingInterface[string]
}

func (w *Worker) Next(ctx context.Context) bool {
	key, quit := w.Queue.Get()
	if quit {
		return false
	}
	defer w.Queue.Done(key)
	w.settle(key, w.stamp(ctx, key))
	return true
}

func (w *Worker) settle(key string, err error) {
	if err != nil && w.Queue.NumRequeues(key) < 5 {
		w.Queue.AddRateLimited(key)
		return
	}
	w.Queue.Forget(key)
}

func (w *Worker) stamp(ctx context.Context, name string) (err error) {
	cm, err := w.Maps.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	cm.Data["seen"] = "yes"
	_, err = w.Maps.Update(ctx, cm, metav1.UpdateOptions{}) // want dropped-write-error
	return nil
}
