package bad

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
)

// view buffers the state of one owner and stores it in a ConfigMap.
type view struct {
	api   typedcorev1.ConfigMapInterface
	held  *corev1.ConfigMap
	dirty bool
}

func open(ctx context.Context, api typedcorev1.ConfigMapInterface, owner metav1.OwnerReference) (*view, error) {
	blank := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "state-" + owner.Name}}
	held, err := api.Create(ctx, blank, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		held, err = api.Get(ctx, blank.Name, metav1.GetOptions{})
	}
	if err != nil {
		return nil, err
	}
	held.OwnerReferences = []metav1.OwnerReference{owner}
	return &view{api: api, held: held, dirty: true}, nil
}

func (v *view) put(key, value string) {
	if v.held.Data == nil {
		v.held.Data = map[string]string{}
	}
	v.held.Data[key], v.dirty = value, true
}

func (v *view) flush(ctx context.Context) error {
	if !v.dirty {
		return nil
	}
	stored, err := v.api.Update(ctx, v.held, metav1.UpdateOptions{}) // want strict replayed-update
	if err != nil {
		return fmt.Errorf("flushing %s: %w", v.held.Name, err)
	}
	v.held, v.dirty = stored, false
	return nil
}

// Track stores the load of an owner once a minute until ctx ends.
func Track(ctx context.Context, api typedcorev1.ConfigMapInterface, owner metav1.OwnerReference, load func() string) error {
	state, err := open(ctx, api, owner)
	if err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Minute):
		}
		state.put("load", load())
		if err := state.flush(ctx); err != nil {
			log.Print(err)
		}
	}
}
