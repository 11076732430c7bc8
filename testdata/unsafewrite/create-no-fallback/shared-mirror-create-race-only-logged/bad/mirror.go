package bad

import (
	"context"
	"encoding/json"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"
)

// Mirror keeps a copy of each report in one ConfigMap.
type Mirror struct {
	Maps typedcore.ConfigMapInterface
	Name string
}

// CopyAll stores every report and waits until all are done.
func (m *Mirror) CopyAll(ctx context.Context, reports map[string]string) {
	var wg sync.WaitGroup
	for title, body := range reports {
		wg.Add(1)
		go func() {
			defer wg.Done()
			m.copyOne(ctx, title, body)
		}()
	}
	wg.Wait()
}

func (m *Mirror) copyOne(ctx context.Context, title, body string) {
	entry := map[string]string{title: body}
	_, err := m.Maps.Get(ctx, m.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		first := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: m.Name}, Data: entry}
		if _, err := m.Maps.Create(ctx, first, metav1.CreateOptions{}); err != nil { // want create-no-fallback
			klog.ErrorS(err, "Cannot start the mirror", "report", title)
		}
		return
	}
	if err != nil {
		klog.ErrorS(err, "Cannot read the mirror", "report", title)
		return
	}
	patch, err := json.Marshal(map[string]any{"data": entry})
	if err == nil {
		_, err = m.Maps.Patch(ctx, m.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	}
	if err != nil {
		klog.ErrorS(err, "Cannot add to the mirror", "report", title)
	}
}
