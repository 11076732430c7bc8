package bad

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

func openTicket(desk, node string) error {
	resp, err := http.Post(desk+"/tickets", "text/plain", strings.NewReader("repair "+node))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return fmt.Errorf("opening a ticket: %s", resp.Status)
	}
	return nil
}

// SendToRepair opens a ticket for a node and cordons it.
func SendToRepair(ctx context.Context, kube kubernetes.Interface, desk, name string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := kube.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if err := openTicket(desk, name); err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		_, err = kube.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}) // want strict effect-in-retry
		return err
	})
}
