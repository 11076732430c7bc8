package good

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Shard struct {
	Name string
	Copy func(context.Context) (int, error)
}

type Mover struct {
	Ledger typedcore.ConfigMapInterface
}

func (m *Mover) Move(ctx context.Context, name string, shards []Shard) error {
	ledger, err := m.Ledger.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	for _, shard := range shards {
		if _, done := ledger.Data[shard.Name]; done {
			continue
		}
		rows, err := shard.Copy(ctx)
		if err != nil {
			return fmt.Errorf("shard %s: %w", shard.Name, err)
		}
		note(ledger, shard.Name, rows)
		if ledger, err = m.Ledger.Update(ctx, ledger, metav1.UpdateOptions{}); err != nil {
			return fmt.Errorf("recording shard %s: %w", shard.Name, err)
		}
	}
	return nil
}

func note(ledger *corev1.ConfigMap, shard string, rows int) {
	if ledger.Data == nil {
		ledger.Data = map[string]string{}
	}
	ledger.Data[shard] = strconv.Itoa(rows)
}
