package bad

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"
)

type Worker struct {
	Maps  typedcore.ConfigMapInterface
	Queue workqueue.TypedRateLimitingInterface[string]
}

func (w *Worker) Run(ctx context.Context) {
	for !w.Queue.ShuttingDown() {
		key, err := w.next(ctx) // want swallowed-conflict
		if err != nil && !apierrors.IsConflict(err) {
			w.Queue.AddRateLimited(key)
		}
		w.Queue.Done(key)
	}
}

func (w *Worker) next(ctx context.Context) (string, error) {
	key, _ := w.Queue.Get()
	cm, err := w.Maps.Get(ctx, key, metav1.GetOptions{})
	if err != nil {
		return key, err
	}
	cm.Data["seen"] = "yes"
	_, err = w.Maps.Update(ctx, cm, metav1.UpdateOptions{})
	return key, err
}
