package worker

import (
	"context"
	"log"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"
)

type Controller struct {
	nodes typed.NodeInterface
	queue workqueue.TypedRateLimitingInterface[string]
}

func (c *Controller) Next(ctx context.Context) bool {
	key, closed := c.queue.Get()
	if closed {
		return false
	}
	defer c.queue.Done(key)
	switch err := c.sync(ctx, key); {
	case err == nil:
		c.queue.Forget(key)
	case apierrors.IsConflict(err):
		log.Print("changed meanwhile: ", key)
		c.queue.Forget(key)
	default:
		c.queue.AddRateLimited(key)
	}
	return true
}

func (c *Controller) sync(ctx context.Context, key string) error {
	node, err := c.nodes.Get(ctx, key, metav1.GetOptions{})
	if err != nil {
		return err
	}
	node.Spec.Unschedulable = true
	_, err = c.nodes.Update(ctx, node, metav1.UpdateOptions{})
	return err
}

func (c *Controller) NoNamedResult(ctx context.Context, key string) error {
	node, err := c.nodes.Get(ctx, key, metav1.GetOptions{})
	if err != nil {
		return err
	}
	defer func() {
		_, err = c.nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{})
		if apierrors.IsConflict(err) {
			c.queue.Add(key)
		}
	}()
	node.Status.Phase = "Running"
	return nil
}

func (c *Controller) Requeues(ctx context.Context, key string) (err error) {
	node, err := c.nodes.Get(ctx, key, metav1.GetOptions{})
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			return
		}
		if _, err := c.nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{}); err != nil && apierrors.IsConflict(err) {
			c.queue.Add(key)
		}
	}()
	node.Status.Phase = "Running"
	return nil
}
