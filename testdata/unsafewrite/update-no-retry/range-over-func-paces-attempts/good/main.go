package main

import (
	"context"
	"log"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
)

func attempts(b wait.Backoff) func(func(int) bool) {
	return func(yield func(int) bool) {
		for n := 0; b.Steps > 0 && yield(n); n++ {
			time.Sleep(b.Step())
		}
	}
}

func main() {
	ctx := context.Background()
	cs := kubernetes.NewForConfigOrDie(ctrl.GetConfigOrDie())
	api := cs.CoreV1().Namespaces()
	var err error
	for range attempts(retry.DefaultBackoff) {
		var ns *corev1.Namespace
		if ns, err = api.Get(ctx, os.Args[1], metav1.GetOptions{}); err != nil {
			break
		}
		metav1.SetMetaDataLabel(&ns.ObjectMeta, "example.com/frozen", "true")
		if _, err = api.Update(ctx, ns, metav1.UpdateOptions{}); !apierrors.IsConflict(err) {
			break
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}
