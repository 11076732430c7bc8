package good

import (
	"context"
	"fmt"
	"log"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"example.com/fixtures/ignoreconflict/masked-conflict/backoff-helper-aborts-on-conflict/good/patience"
)

const verdictKey = "example.com/verdict"

// Notes copies finished verdicts onto their pods.
type Notes struct {
	API      kubernetes.Interface
	Verdicts sync.Map
}

// Register hooks the notes up to a pod informer.
func (n *Notes) Register(ctx context.Context, pods cache.SharedIndexInformer) error {
	_, err := pods.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: n.onChange(ctx)})
	return err
}

func (n *Notes) onChange(ctx context.Context) func(_, obj any) {
	return func(_, obj any) {
		seen, ok := obj.(*corev1.Pod)
		if !ok {
			return
		}
		verdict, ok := n.Verdicts.LoadAndDelete(seen.UID)
		if !ok {
			return
		}
		pods := n.API.CoreV1().Pods(seen.Namespace)
		attempt := func() (bool, error) {
			pod, err := pods.Get(ctx, seen.Name, metav1.GetOptions{})
			if err != nil {
				return false, fmt.Errorf("reading pod: %w", err)
			}
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, verdictKey, fmt.Sprint(verdict))
			if _, err := pods.Update(ctx, pod, metav1.UpdateOptions{}); err != nil {
				if apierrors.IsConflict(err) {
					return false, nil
				}
				return false, fmt.Errorf("annotating pod: %w", err)
			}
			return true, nil
		}
		if err := patience.Persist(attempt); err != nil {
			log.Printf("verdict for %s/%s not stored: %v", seen.Namespace, seen.Name, err)
		}
	}
}
