// This operator rotates the token in a Secret whenever a ConfigMap asks for it.
// It mishandles 409s on purpose: `make demo` lints it.
package main

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"

	"example.com/operator/rotate"
)

const namespace = "tokens"

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	config, err := rest.InClusterConfig()
	if err != nil {
		return err
	}
	client, err := typedcorev1.NewForConfig(config)
	if err != nil {
		return err
	}
	if err := claim(ctx, client.Namespaces()); err != nil {
		return err
	}

	requests, err := client.ConfigMaps(namespace).Watch(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	defer requests.Stop()

	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]())
	defer queue.ShutDown()
	go work(ctx, queue, rotate.Rotator{Secrets: client.Secrets(namespace)})
	for event := range requests.ResultChan() {
		if request, ok := event.Object.(*corev1.ConfigMap); ok {
			queue.Add(request.Data["secret"])
		}
	}
	return nil
}

func work(ctx context.Context, queue workqueue.TypedRateLimitingInterface[string], rotator rotate.Rotator) {
	for {
		name, closed := queue.Get()
		if closed {
			return
		}
		if err := rotator.Handle(ctx, name); err != nil {
			log.Print(err)
			queue.AddRateLimited(name)
		} else {
			queue.Forget(name)
		}
		queue.Done(name)
	}
}

// claim labels the namespace at start-up.
func claim(ctx context.Context, namespaces typedcorev1.NamespaceInterface) error {
	ns, err := namespaces.Get(ctx, namespace, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("claim namespace: %w", err)
	}
	metav1.SetMetaDataLabel(&ns.ObjectMeta, "example.com/rotated", "true")
	if _, err := namespaces.Update(ctx, ns, metav1.UpdateOptions{}); err != nil {
		return fmt.Errorf("claim namespace: %w", err)
	}
	return nil
}
