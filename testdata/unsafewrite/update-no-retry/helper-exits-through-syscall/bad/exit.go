package bad

import (
	"context"
	"log"
	"syscall"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

func check(err error) {
	if err != nil {
		log.Print(err)
		syscall.Exit(1)
	}
}

func Cordon(ctx context.Context, nodes typed.NodeInterface, name string) {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	check(err)
	node.Spec.Unschedulable = true
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{}) // want update-no-retry
	check(err)
}
