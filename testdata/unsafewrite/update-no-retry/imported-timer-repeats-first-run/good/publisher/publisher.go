package publisher

import (
	"context"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Publisher struct{ Nodes typed.NodeInterface }

func (p *Publisher) Run(ctx context.Context) {
	p.publish(ctx)
	go wait.Until(func() { p.publish(ctx) }, time.Minute, ctx.Done())
}

func (p *Publisher) publish(ctx context.Context) {
	node, err := p.Nodes.Get(ctx, "head", metav1.GetOptions{})
	if err != nil {
		return
	}
	node.Status.Phase = corev1.NodeRunning
	if _, err := p.Nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{}); err != nil { // want strict dropped-write-error
		log.Print(err)
	}
}
