package main

import (
	"context"
	"log"
	"os"

	"github.com/pkg/errors"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/retry"

	"example.com/fixtures/ignoreconflict/masked-conflict/error-type-with-unwrap/good/store"
)

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	kube := kubernetes.NewForConfigOrDie(config)
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		err := store.Annotate(context.Background(), kube, os.Getenv("NODE"), "example.com/rack", os.Getenv("RACK"))
		return errors.Wrap(err, "recording the rack")
	})
	if err != nil {
		log.Fatal(err)
	}
}
