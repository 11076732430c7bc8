package bad

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	autoscalinglisters "k8s.io/client-go/listers/autoscaling/v2"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

type verdict struct{ again bool }

type Scaler struct {
	Kube      kubernetes.Interface
	Queue     workqueue.TypedRateLimitingInterface[cache.ObjectName]
	Recommend func(cache.ObjectName) int32
	lister    autoscalinglisters.HorizontalPodAutoscalerLister
}

func (s *Scaler) Run(ctx context.Context) error {
	factory := informers.NewSharedInformerFactory(s.Kube, 5*time.Minute)
	hpas := factory.Autoscaling().V2().HorizontalPodAutoscalers()
	s.lister = hpas.Lister()
	enqueue := func(obj any) { s.Queue.Add(cache.MetaObjectToName(obj.(metav1.Object))) }
	if _, err := hpas.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    enqueue,
		UpdateFunc: func(_, cur any) { enqueue(cur) },
	}); err != nil {
		return err
	}
	factory.Start(ctx.Done())
	for {
		key, quit := s.Queue.Get()
		if quit {
			return nil
		}
		v, err := s.sync(ctx, key) // want strict dropped-write-error
		if err != nil {
			klog.ErrorS(err, "syncing autoscaler", "key", key)
		}
		if v.again {
			s.Queue.AddRateLimited(key)
		} else {
			s.Queue.Forget(key)
		}
		s.Queue.Done(key)
	}
}

func (s *Scaler) sync(ctx context.Context, key cache.ObjectName) (verdict, error) {
	hpa, err := s.lister.HorizontalPodAutoscalers(key.Namespace).Get(key.Name)
	if apierrors.IsNotFound(err) {
		return verdict{}, nil
	} else if err != nil {
		return verdict{again: true}, err
	}
	hpa = hpa.DeepCopy()
	hpa.Status.DesiredReplicas = s.Recommend(key)
	_, err = s.Kube.AutoscalingV2().HorizontalPodAutoscalers(key.Namespace).UpdateStatus(ctx, hpa, metav1.UpdateOptions{})
	return verdict{}, err
}
