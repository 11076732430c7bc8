package main

import (
	"context"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
)

func load(ctx context.Context, maps typedcore.ConfigMapInterface, name string) (*corev1.ConfigMap, error) {
	cm, err := maps.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		cm = &corev1.ConfigMap{}
		cm.ObjectMeta = metav1.ObjectMeta{Name: name}
		return cm, nil
	}
	return cm, err
}

func main() {
	ctx := context.Background()
	maps := kubernetes.NewForConfigOrDie(ctrl.GetConfigOrDie()).CoreV1().ConfigMaps("default")
	cm, err := load(ctx, maps, os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	cm.Data = map[string]string{"mode": os.Args[2]}
	if _, err := maps.Update(ctx, cm, metav1.UpdateOptions{}); err != nil { // want update-no-retry
		log.Fatal(err)
	}
}
