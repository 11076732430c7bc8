package good

import (
	"context"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Checkpointer records how far a consumer has read.
type Checkpointer struct {
	mu    sync.Mutex
	c     client.Client
	state corev1.ConfigMap
}

// Load reads the stored checkpoints.
func Load(ctx context.Context, c client.Client, key client.ObjectKey) (*Checkpointer, error) {
	p := &Checkpointer{c: c}
	if err := c.Get(ctx, key, &p.state); err != nil {
		return nil, err
	}
	return p, nil
}

// Commit stores the offset of one partition.
func (p *Checkpointer) Commit(ctx context.Context, partition string, offset int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := p.c.Get(ctx, client.ObjectKeyFromObject(&p.state), &p.state); err != nil {
			return err
		}
		metav1.SetMetaDataAnnotation(&p.state.ObjectMeta, partition, strconv.Itoa(offset))
		return p.c.Update(ctx, &p.state)
	})
}
