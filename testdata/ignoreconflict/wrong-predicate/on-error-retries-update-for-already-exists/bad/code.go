package bad

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

var patience = wait.Backoff{Steps: 8, Duration: 25 * time.Millisecond, Factor: 2, Jitter: 0.2}

// Pool is a StatefulSet of build agents.
type Pool struct {
	Kube      kubernetes.Interface
	Namespace string
	Name      string
}

// Resize sets the number of agents.
func (p Pool) Resize(ctx context.Context, agents int32) error {
	sets := p.Kube.AppsV1().StatefulSets(p.Namespace)
	return retry.OnError(patience, apierrors.IsAlreadyExists, func() error { // want wrong-predicate
		scale, err := sets.GetScale(ctx, p.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		scale.Spec.Replicas = agents
		_, err = sets.UpdateScale(ctx, p.Name, scale, metav1.UpdateOptions{})
		return err
	})
}
