// Command cancelling is built on a release of client-go whose RetryOnConflict
// returns nil for a cancelled context.
//
// Usage: cancelling SERVER NAMESPACE SUBCOMMAND
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
)

func main() {
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithCancel(context.Background())
	context.AfterFunc(interrupted, cancel)
	maps := dynamic.NewForConfigOrDie(&rest.Config{Host: os.Args[1]}).
		Resource(schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}).Namespace(os.Args[2])
	var err error
	switch os.Args[3] {
	case "noRetry":
		err = noRetry(ctx, maps)
	case "masked":
		err = masked(ctx, maps)
	case "unguarded":
		err = unguarded(ctx, maps)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func sign(obj *unstructured.Unstructured) error {
	old, _, _ := unstructured.NestedString(obj.Object, "data", "log")
	return unstructured.SetNestedField(obj.Object, old+"app;", "data", "log")
}

func noRetry(ctx context.Context, maps dynamic.ResourceInterface) error {
	obj, err := maps.Get(ctx, "subject", metav1.GetOptions{})
	if err != nil {
		return err
	}
	if err := sign(obj); err != nil {
		return err
	}
	_, err = maps.Update(ctx, obj, metav1.UpdateOptions{})
	return err
}

func masked(ctx context.Context, maps dynamic.ResourceInterface) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		obj, err := maps.Get(ctx, "subject", metav1.GetOptions{})
		if err != nil {
			return err
		}
		if err := sign(obj); err != nil {
			return err
		}
		if _, err := maps.Update(ctx, obj, metav1.UpdateOptions{}); err != nil {
			return fmt.Errorf("writing: %v", err)
		}
		return nil
	})
}

// unguarded is the plain rewrite, which shows that the release has the bug.
func unguarded(ctx context.Context, maps dynamic.ResourceInterface) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		obj, err := maps.Get(ctx, "subject", metav1.GetOptions{})
		if err != nil {
			return err
		}
		if err := sign(obj); err != nil {
			return err
		}
		_, err = maps.Update(ctx, obj, metav1.UpdateOptions{})
		return err
	})
}
