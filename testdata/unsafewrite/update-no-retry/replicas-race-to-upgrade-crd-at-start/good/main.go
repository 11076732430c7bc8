package main

import (
	"context"
	"encoding/json"
	"net/http"
	"os"

	apiextv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"example.com/fixtures/unsafewrite/update-no-retry/replicas-race-to-upgrade-crd-at-start/good/schemas"
)

func main() {
	cfg, err := rest.InClusterConfig()
	if err != nil {
		klog.Fatal(err)
	}
	var wanted []*apiextv1.CustomResourceDefinition
	if err := json.NewDecoder(os.Stdin).Decode(&wanted); err != nil {
		klog.Fatal(err)
	}
	if err := schemas.Upgrade(context.Background(), apiextclient.NewForConfigOrDie(cfg), wanted); err != nil {
		klog.Fatalf("Cannot bring the schemas up to date: %v", err)
	}
	klog.Fatal(http.ListenAndServe("127.0.0.1:8081", nil))
}
