package bad

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

type Runner struct {
	API   dynamic.NamespaceableResourceInterface
	Queue workqueue.TypedRateLimitingInterface[cache.ObjectName]
	Apply func(ctx context.Context, name string) error
}

func (r *Runner) Watch(ctx context.Context, dyn dynamic.Interface, gvr schema.GroupVersionResource) error {
	factory := dynamicinformer.NewDynamicSharedInformerFactory(dyn, 0)
	_, err := factory.ForResource(gvr).Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { r.Queue.Add(cache.MetaObjectToName(obj.(metav1.Object))) },
		UpdateFunc: r.onUpdate,
	})
	factory.Start(ctx.Done())
	go r.Work(ctx)
	return err
}

func (r *Runner) onUpdate(before, after any) {
	prev, cur := before.(*unstructured.Unstructured), after.(*unstructured.Unstructured)
	if prev.GetGeneration() == cur.GetGeneration() {
		return
	}
	r.Queue.Add(cache.MetaObjectToName(cur))
}

func (r *Runner) Work(ctx context.Context) {
	for {
		key, quit := r.Queue.Get()
		if quit {
			return
		}
		if err := r.sync(ctx, key); err != nil {
			r.Queue.AddRateLimited(key)
		} else {
			r.Queue.Forget(key)
		}
		r.Queue.Done(key)
	}
}

func (r *Runner) sync(ctx context.Context, key cache.ObjectName) error {
	obj, err := r.API.Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	return r.withState(ctx, obj, func() error { return r.Apply(ctx, key.String()) })
}

func (r *Runner) withState(ctx context.Context, obj *unstructured.Unstructured, step func() error) error {
	state := "Broken"
	defer func() {
		obj.Object["status"] = map[string]any{"state": state}
		_, err := r.API.Namespace(obj.GetNamespace()).UpdateStatus(ctx, obj, metav1.UpdateOptions{}) // want dropped-write-error
		if err != nil && !apierrors.IsNotFound(err) {
			klog.ErrorS(err, "storing state", "name", obj.GetName())
		}
	}()
	if err := step(); err != nil {
		return err
	}
	state = "Live"
	return nil
}
