package bad

import (
	"context"
	"log"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"
)

type Worker struct {
	Nodes typedcore.NodeInterface
	Queue workqueue.TypedInterface[string]
}

func (w *Worker) Run(ctx context.Context) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for w.next(ctx) {
		}
	}, time.Second)
}

func (w *Worker) next(ctx context.Context) bool {
	name, quit := w.Queue.Get()
	if quit {
		return false
	}
	defer w.Queue.Done(name)
	go w.release(ctx, name)
	return true
}

func (w *Worker) release(ctx context.Context, name string) {
	node, err := w.Nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return
	}
	node.Spec.Unschedulable = false
	if _, err := w.Nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil { // want update-no-retry
		log.Print(err)
	}
}
