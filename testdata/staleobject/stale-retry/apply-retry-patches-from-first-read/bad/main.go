package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
)

type applier struct {
	api typedcorev1.ConfigMapInterface
}

// patchOnce makes data the whole content of live, provided that live is still current.
func (a *applier) patchOnce(ctx context.Context, live *corev1.ConfigMap, data map[string]string) error {
	changes := map[string]any{}
	for key := range live.Data {
		changes[key] = nil
	}
	for key, value := range data {
		changes[key] = value
	}
	body, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"resourceVersion": live.ResourceVersion},
		"data":     changes,
	})
	if err != nil {
		return err
	}
	_, err = a.api.Patch(ctx, live.Name, types.MergePatchType, body, metav1.PatchOptions{})
	return err
}

func (a *applier) apply(ctx context.Context, name string, data map[string]string) error {
	live, err := a.api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	err = a.patchOnce(ctx, live, data)
	for round := 1; round <= 4 && apierrors.IsConflict(err); round++ {
		if round > 1 {
			time.Sleep(time.Second)
		}
		err = a.patchOnce(ctx, live, data) // want stale-retry
	}
	return err
}

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	var data map[string]string
	if err := json.NewDecoder(os.Stdin).Decode(&data); err != nil {
		log.Fatal(err)
	}
	a := &applier{api: kubernetes.NewForConfigOrDie(config).CoreV1().ConfigMaps("default")}
	if err := a.apply(context.Background(), "settings", data); err != nil {
		log.Fatalf("applying settings: %v", err)
	}
}
