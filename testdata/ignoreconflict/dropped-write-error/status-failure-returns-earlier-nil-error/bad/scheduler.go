package bad

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	batchlisters "k8s.io/client-go/listers/batch/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

type Scheduler struct {
	Kube   kubernetes.Interface
	Lister batchlisters.CronJobLister
	Queue  workqueue.TypedRateLimitingInterface[cache.ObjectName]
	Plan   func(*batchv1.CronJob) (due bool, next time.Duration, err error)
}

func (s *Scheduler) Work(ctx context.Context) {
	for {
		key, quit := s.Queue.Get()
		if quit {
			return
		}
		switch next, err := s.sync(ctx, key); {
		case err != nil:
			s.Queue.AddRateLimited(key)
		case next > 0:
			s.Queue.Forget(key)
			s.Queue.AddAfter(key, next)
		}
		s.Queue.Done(key)
	}
}

func (s *Scheduler) sync(ctx context.Context, key cache.ObjectName) (time.Duration, error) {
	cron, err := s.Lister.CronJobs(key.Namespace).Get(key.Name)
	if apierrors.IsNotFound(err) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	due, next, planErr := s.Plan(cron)
	if planErr != nil {
		klog.ErrorS(planErr, "planning runs", "cron", key)
		return 0, planErr
	}
	if due {
		now := metav1.Now()
		cron = cron.DeepCopy()
		cron.Status.LastScheduleTime = &now
		if _, err := s.Kube.BatchV1().CronJobs(key.Namespace).UpdateStatus(ctx, cron, metav1.UpdateOptions{}); err != nil { // want dropped-write-error
			klog.ErrorS(err, "storing schedule time", "cron", key)
			return 0, planErr
		}
	}
	return next, nil
}
