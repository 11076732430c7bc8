package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
)

type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

func link(ctx context.Context, accounts typedcore.ServiceAccountInterface, name, secret string) error {
	sa, err := accounts.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	ref := corev1.LocalObjectReference{Name: secret}
	if slices.Contains(sa.ImagePullSecrets, ref) {
		return nil
	}
	body, err := json.Marshal([]operation{
		{Op: "replace", Path: "/metadata/resourceVersion", Value: sa.ResourceVersion},
		{Op: "add", Path: "/imagePullSecrets", Value: append(sa.ImagePullSecrets, ref)},
	})
	if err != nil {
		return err
	}
	_, err = accounts.Patch(ctx, name, types.JSONPatchType, body, metav1.PatchOptions{})
	return err
}

func main() {
	ctx := context.Background()
	cfg, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	cs := kubernetes.NewForConfigOrDie(cfg)
	ns := flag.String("namespace", "default", "namespace of the account")
	flag.Parse()
	accounts := cs.CoreV1().ServiceAccounts(*ns)
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		return link(ctx, accounts, flag.Arg(0), flag.Arg(1))
	})
	if err != nil {
		log.Fatalf("cannot link the secret: %v", err)
	}
	fmt.Println("linked")
}
