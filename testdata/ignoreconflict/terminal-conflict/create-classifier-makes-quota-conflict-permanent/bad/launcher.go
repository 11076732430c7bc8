package bad

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

type permanentError struct{ cause error }

func (e permanentError) Error() string { return "permanent: " + e.cause.Error() }
func (e permanentError) Unwrap() error { return e.cause }

type Launcher struct {
	Kube     kubernetes.Interface
	Queue    workqueue.TypedRateLimitingInterface[cache.ObjectName]
	Template corev1.PodSpec
}

func (l *Launcher) Step(ctx context.Context) bool {
	key, quit := l.Queue.Get()
	if quit {
		return false
	}
	defer l.Queue.Done(key)
	err := l.launch(ctx, key) // want strict terminal-conflict
	if err != nil {
		klog.ErrorS(err, "launching task", "task", key)
		if !errors.As(err, &permanentError{}) {
			l.Queue.AddRateLimited(key)
			return true
		}
	}
	l.Queue.Forget(key)
	return true
}

func (l *Launcher) launch(ctx context.Context, key cache.ObjectName) error {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: key.Name + "-pod"}, Spec: l.Template}
	_, err := l.Kube.CoreV1().Pods(key.Namespace).Create(ctx, pod, metav1.CreateOptions{})
	return classify(err)
}

func classify(err error) error {
	switch {
	case err == nil, apierrors.IsAlreadyExists(err):
		return nil
	case apierrors.IsTooManyRequests(err), apierrors.IsServerTimeout(err):
		return fmt.Errorf("pod not created yet: %w", err)
	default:
		return permanentError{cause: err}
	}
}
