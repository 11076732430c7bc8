package good

import (
	"context"
	"log"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Syncer struct{ Nodes typed.NodeInterface }

func (s *Syncer) Start(ctx context.Context) {
	go func() {
		s.round(ctx)
		for range time.Tick(time.Minute) {
			s.round(ctx)
		}
	}()
}

func (s *Syncer) round(ctx context.Context) {
	if err := s.cluster(ctx); err != nil { // want strict dropped-write-error
		log.Print(err)
	}
}

func (s *Syncer) cluster(ctx context.Context) error { return s.pool(ctx) }
func (s *Syncer) pool(ctx context.Context) error    { return s.head(ctx) }
func (s *Syncer) head(ctx context.Context) error    { return s.label(ctx) }

func (s *Syncer) label(ctx context.Context) error {
	node, err := s.Nodes.Get(ctx, "head", metav1.GetOptions{})
	if err != nil {
		return err
	}
	node.Labels = map[string]string{"synced": "true"}
	_, err = s.Nodes.Update(ctx, node, metav1.UpdateOptions{})
	return err
}
