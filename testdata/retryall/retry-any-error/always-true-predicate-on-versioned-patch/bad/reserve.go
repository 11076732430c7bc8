package bad

import (
	"context"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

const reservedBy = "example.com/reserved-by"

var (
	serial sync.Mutex
	pace   = wait.Backoff{Steps: 5, Duration: 200 * time.Millisecond, Factor: 1, Jitter: 0.2}
)

// Reserve marks a node as taken by holder and reports whether it was free.
func Reserve(ctx context.Context, cs kubernetes.Interface, name, holder string) (bool, error) {
	serial.Lock()
	defer serial.Unlock()

	won := false
	err := retry.OnError(pace, func(error) bool { return true }, func() error {
		node, err := cs.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if owner, taken := node.Annotations[reservedBy]; taken {
			won = owner == holder
			return nil
		}
		body := fmt.Sprintf(`{"metadata":{"resourceVersion":%q,"annotations":{%q:%q}}}`, node.ResourceVersion, reservedBy, holder)
		_, err = cs.CoreV1().Nodes().Patch(ctx, name, types.MergePatchType, []byte(body), metav1.PatchOptions{}) // want retry-any-error
		won = err == nil
		return err
	})
	if err != nil {
		return false, fmt.Errorf("reserving node %s: %w", name, err)
	}
	return won, nil
}
