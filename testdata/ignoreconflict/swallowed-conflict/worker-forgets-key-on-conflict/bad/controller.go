package bad

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

type controller struct {
	kube  kubernetes.Interface
	queue workqueue.TypedRateLimitingInterface[cache.ObjectName]
}

// Run labels new pods until ctx ends.
func Run(ctx context.Context, kube kubernetes.Interface) error {
	c := &controller{kube: kube}
	c.queue = workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[cache.ObjectName]())
	factory := informers.NewSharedInformerFactory(kube, 0)
	_, err := factory.Core().V1().Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(obj any) { c.queue.Add(cache.MetaObjectToName(obj.(*corev1.Pod))) },
	})
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())
	context.AfterFunc(ctx, c.queue.ShutDown)
	for c.next(ctx) {
	}
	return nil
}

func (c *controller) next(ctx context.Context) bool {
	key, closed := c.queue.Get()
	if closed {
		return false
	}
	defer c.queue.Done(key)
	switch err := c.sync(ctx, key); { // want swallowed-conflict
	case err == nil, apierrors.IsNotFound(err):
		c.queue.Forget(key)
	case apierrors.IsConflict(err):
		klog.V(4).InfoS("Pod changed meanwhile", "key", key)
		c.queue.Forget(key)
	default:
		klog.ErrorS(err, "Sync failed", "key", key)
		c.queue.AddRateLimited(key)
	}
	return true
}

func (c *controller) sync(ctx context.Context, key cache.ObjectName) error {
	pods := c.kube.CoreV1().Pods(key.Namespace)
	pod, err := pods.Get(ctx, key.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	metav1.SetMetaDataLabel(&pod.ObjectMeta, "example.com/account", pod.Spec.ServiceAccountName)
	_, err = pods.Update(ctx, pod, metav1.UpdateOptions{})
	return err
}
