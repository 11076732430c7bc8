package bad

import (
	"context"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	batchlisters "k8s.io/client-go/listers/batch/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

type Controller struct {
	kube  kubernetes.Interface
	jobs  batchlisters.JobLister
	queue workqueue.TypedRateLimitingInterface[cache.ObjectName]
}

func Run(ctx context.Context, kube kubernetes.Interface) error {
	factory := informers.NewSharedInformerFactory(kube, 0)
	jobs := factory.Batch().V1().Jobs()
	c := &Controller{kube: kube, jobs: jobs.Lister(),
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[cache.ObjectName]())}
	enqueue := func(obj any) { c.queue.Add(cache.MetaObjectToName(obj.(*batchv1.Job))) }
	if _, err := jobs.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    enqueue,
		UpdateFunc: func(_, cur any) { enqueue(cur) },
	}); err != nil {
		return err
	}
	factory.Start(ctx.Done())
	context.AfterFunc(ctx, c.queue.ShutDown)
	for c.next(ctx) {
	}
	return nil
}

func (c *Controller) next(ctx context.Context) bool {
	key, quit := c.queue.Get()
	if quit {
		return false
	}
	defer c.queue.Done(key)
	err := c.sync(ctx, key) // want swallowed-conflict
	if err == nil {
		c.queue.Forget(key)
		return true
	}
	utilruntime.HandleError(fmt.Errorf("job %s: %w", key, err))
	if !apierrors.IsConflict(err) {
		c.queue.AddRateLimited(key)
	}
	return true
}

func (c *Controller) sync(ctx context.Context, key cache.ObjectName) error {
	job, err := c.jobs.Jobs(key.Namespace).Get(key.Name)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	pods := c.kube.CoreV1().Pods(job.Namespace)
	running, err := pods.List(ctx, metav1.ListOptions{LabelSelector: "example.com/job=" + job.Name})
	if err != nil {
		return err
	}
	if len(running.Items) == 0 {
		pod := &corev1.Pod{Spec: job.Spec.Template.Spec, ObjectMeta: metav1.ObjectMeta{
			GenerateName: job.Name + "-", Labels: map[string]string{"example.com/job": job.Name}}}
		if _, err := pods.Create(ctx, pod, metav1.CreateOptions{}); err != nil {
			return fmt.Errorf("starting pod: %w", err)
		}
	}
	job = job.DeepCopy()
	job.Status.Active = max(1, int32(len(running.Items)))
	_, err = c.kube.BatchV1().Jobs(job.Namespace).UpdateStatus(ctx, job, metav1.UpdateOptions{})
	return err
}
