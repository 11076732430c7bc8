package bad

import (
	"context"
	"fmt"
	"log"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
)

const avoidKey = "example.com/avoid-owner"

// Avoid asks the scheduler to keep the pods of an owner off a node.
func Avoid(ctx context.Context, cs kubernetes.Interface, name string, owner types.UID) error {
	err := wait.PollUntilContextTimeout(ctx, 2*time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		node, err := cs.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, avoidKey, string(owner))
		if _, err := cs.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}); err != nil { // want swallowed-conflict
			if !apierrors.IsConflict(err) {
				return false, err
			}
			log.Printf("node %s changed while it was annotated: %v", name, err)
		}
		return true, nil
	})
	if err != nil {
		return fmt.Errorf("annotating node %s: %w", name, err)
	}
	return nil
}
