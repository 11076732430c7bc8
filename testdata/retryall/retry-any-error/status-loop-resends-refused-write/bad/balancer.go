package bad

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

type controller struct {
	kube     kubernetes.Interface
	services corelisters.ServiceLister
	queue    workqueue.TypedRateLimitingInterface[cache.ObjectName]
}

// Run publishes load balancer addresses until ctx ends.
func Run(ctx context.Context, kube kubernetes.Interface) {
	factory := informers.NewSharedInformerFactory(kube, 0)
	services := factory.Core().V1().Services()
	c := &controller{kube: kube, services: services.Lister()}
	c.queue = workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[cache.ObjectName]())
	services.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { c.queue.Add(cache.MetaObjectToName(obj.(*corev1.Service))) },
		UpdateFunc: func(_, obj any) { c.queue.Add(cache.MetaObjectToName(obj.(*corev1.Service))) },
	})
	factory.Start(ctx.Done())
	context.AfterFunc(ctx, c.queue.ShutDown)
	for c.next(ctx) {
	}
}

func (c *controller) next(ctx context.Context) bool {
	key, closed := c.queue.Get()
	if closed {
		return false
	}
	defer c.queue.Done(key)
	if err := c.sync(ctx, key); err != nil {
		klog.ErrorS(err, "Sync failed", "key", key)
		c.queue.AddRateLimited(key)
		return true
	}
	c.queue.Forget(key)
	return true
}

func (c *controller) sync(ctx context.Context, key cache.ObjectName) error {
	cached, err := c.services.Services(key.Namespace).Get(key.Name)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	if cached.Spec.Type != corev1.ServiceTypeLoadBalancer || len(cached.Status.LoadBalancer.Ingress) > 0 {
		return nil
	}
	svc := cached.DeepCopy()
	svc.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{Hostname: svc.Name + ".lb.example.com"}}
	return c.saveStatus(ctx, svc)
}

func (c *controller) saveStatus(ctx context.Context, svc *corev1.Service) error {
	var err error
	for attempt := 0; attempt < 6; attempt++ {
		_, err = c.kube.CoreV1().Services(svc.Namespace).UpdateStatus(ctx, svc, metav1.UpdateOptions{}) // want retry-any-error
		if err == nil || apierrors.IsNotFound(err) {
			return nil
		}
		if apierrors.IsConflict(err) {
			klog.V(4).InfoS("Service changed meanwhile", "service", klog.KObj(svc))
			return nil
		}
		time.Sleep(5 * time.Second)
	}
	return err
}
