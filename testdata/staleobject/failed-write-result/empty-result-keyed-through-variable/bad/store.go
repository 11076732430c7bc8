package bad

import (
	"context"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
)

var keyOf = cache.MetaNamespaceKeyFunc

// Remember labels a pod and notes its key.
func Remember(ctx context.Context, pods typedcore.PodInterface, pod *corev1.Pod, seen map[string]bool) {
	pod.Labels["example.com/seen"] = "true"
	saved, err := pods.Update(ctx, pod, metav1.UpdateOptions{}) // want failed-write-result
	if err != nil {
		log.Print(err)
	}
	if key, err := keyOf(saved); err == nil {
		seen[key] = true
	}
}
