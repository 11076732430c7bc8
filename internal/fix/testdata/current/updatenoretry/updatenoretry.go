package updatenoretry

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func WholeBody(ctx context.Context, nodes typed.NodeInterface, name string) error {
	// Start from the live node.
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	if node.Spec.Unschedulable {
		return nil // nothing to do
	}

	node.Spec.Unschedulable = true
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	return err
}

func UsedAfterwards(ctx context.Context, maps typed.ConfigMapInterface, audit func(string)) (string, error) {
	audit("started")
	cm, err := maps.Get(ctx, "counter", metav1.GetOptions{})
	if err != nil {
		return "", fmt.Errorf("reading counter: %w", err)
	}
	last, _ := strconv.Atoi(cm.Data["count"]) // a new counter starts at zero
	cm.Data["count"] = strconv.Itoa(last + 1)
	if _, err := maps.Update(ctx, cm, metav1.UpdateOptions{}); err != nil {
		return "", fmt.Errorf("writing counter: %v", err)
	}
	audit("finished")
	return cm.Data["count"], nil
}

func EarlyReturn(ctx context.Context, c client.Client, key client.ObjectKey, audit func(string)) error {
	var node corev1.Node
	if err := c.Get(ctx, key, &node); err != nil {
		return client.IgnoreNotFound(err)
	}
	if node.Spec.Unschedulable {
		return nil
	}
	node.Spec.Unschedulable = true
	if err := c.Update(ctx, &node); err != nil {
		return err
	}
	audit("cordoned")
	return nil
}

func BothResults(ctx context.Context, api dynamic.ResourceInterface, name string) (*unstructured.Unstructured, error) {
	obj, err := api.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if obj.GetDeletionTimestamp() != nil {
		return obj, nil
	}
	if err := unstructured.SetNestedField(obj.Object, true, "spec", "suspend"); err != nil {
		return nil, err
	}
	return api.Update(ctx, obj, metav1.UpdateOptions{})
}

func NamedResults(ctx context.Context, nodes typed.NodeInterface, name string) (node *corev1.Node, err error) {
	node, err = nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return
	}
	node.Spec.Unschedulable = true
	node, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	return
}

func WriteInBranch(ctx context.Context, nodes typed.NodeInterface, name string, labels map[string]string) error {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	changed := false
	for key, value := range labels {
		if node.Labels[key] != value {
			node.Labels[key], changed = value, true
		}
	}
	if changed {
		_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	}
	return err
}

func Fatal(ctx context.Context, nodes typed.NodeInterface) {
	node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
	if err != nil {
		log.Fatal(err)
	}
	node.Spec.Unschedulable = true
	if _, err := nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
		log.Fatal(err)
	}
	log.Print("cordoned")
}

type Server struct{ client.Client }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	node := &corev1.Node{}
	if err := s.Get(r.Context(), client.ObjectKey{Name: r.FormValue("name")}, node); err != nil {
		http.Error(w, "no such node", http.StatusNotFound)
		return
	}
	if !node.Spec.Unschedulable {
		node.Spec.Unschedulable = true
		if err := s.Update(r.Context(), node); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	fmt.Fprintln(w, node.ResourceVersion)
}

func InLoop(ctx context.Context, nodes typed.NodeInterface, names []string) error {
	for _, name := range names {
		node, err := nodes.Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return err
		}
		node.Spec.Unschedulable = true
		if _, err := nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

func Listed(ctx context.Context, nodes typed.NodeInterface) error {
	list, err := nodes.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, node := range list.Items {
		if node.Spec.Unschedulable {
			continue
		}
		node.Spec.Unschedulable = true
		if _, err := nodes.Update(ctx, &node, metav1.UpdateOptions{}); err != nil {
			return err
		}
		log.Print("cordoned ", node.Name)
	}
	return nil
}

func ListedAndLogged(ctx context.Context, c client.Client) {
	var list corev1.NodeList
	if err := c.List(ctx, &list); err != nil {
		log.Fatal(err)
	}
	for i := range list.Items {
		node := &list.Items[i]
		node.Spec.Unschedulable = true
		if err := c.Update(ctx, node); err != nil {
			log.Fatalf("cordoning %s: %v", node.Name, err)
		}
	}
}

func TwoWrites(ctx context.Context, c client.Client, key client.ObjectKey) error {
	node := &corev1.Node{}
	if err := c.Get(ctx, key, node); err != nil {
		return err
	}
	node.Spec.Unschedulable = true
	if err := c.Update(ctx, node); err != nil {
		return err
	}
	node.Status.Phase = corev1.NodeTerminated
	return c.Status().Update(ctx, node)
}

func load(ctx context.Context, nodes typed.NodeInterface, name string) (*corev1.Node, error) {
	return nodes.Get(ctx, name, metav1.GetOptions{})
}

func cordon(node *corev1.Node) { node.Spec.Unschedulable = true }

func save(ctx context.Context, nodes typed.NodeInterface, node *corev1.Node) error {
	if _, err := nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
		return fmt.Errorf("saving %s: %s", node.Name, err)
	}
	return nil
}

func ThroughHelpers(ctx context.Context, nodes typed.NodeInterface, name string) error {
	node, err := load(ctx, nodes, name)
	if err != nil {
		return err
	}
	cordon(node)
	return save(ctx, nodes, node)
}

func LeftCommand(ctx context.Context, nodes typed.NodeInterface, name string) error {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if err := exec.Command("drain", name).Run(); err != nil {
		return err
	}
	node.Spec.Unschedulable = true
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	return err
}

func LeftCounter(ctx context.Context, nodes typed.NodeInterface, name string, seen map[string]int) error {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	seen[name]++
	node.Spec.Unschedulable = true
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	return err
}

func LeftCachedObject(ctx context.Context, nodes typed.NodeInterface, lister listers.NodeLister) error {
	node, err := lister.Get("a")
	if err != nil {
		return err
	}
	node.Labels["visits"] += "|"
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	return err
}

func ErrorDeclaredEarlier(ctx context.Context, nodes typed.NodeInterface) {
	name, err := os.Hostname()
	if err != nil {
		log.Fatal(err)
	}
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		log.Fatal(err)
	}
	node.Spec.Unschedulable = true
	if _, err := nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
		log.Fatal(err)
	}
}

func LeftCallback(ctx context.Context, nodes typed.NodeInterface, name string, edit func(*corev1.Node)) error {
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	edit(node)
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	return err
}
