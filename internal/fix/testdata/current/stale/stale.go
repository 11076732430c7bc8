package stale

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func ReadOutside(ctx context.Context, nodes typed.NodeInterface) (*corev1.Node, error) {
	node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("reading: %w", err)
	}
	// No new pods from now on.
	node.Spec.Unschedulable = true
	var saved *corev1.Node
	err = retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		saved, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("writing: %w", err)
	}
	return saved, nil
}

func retriable(err error) bool { return apierrors.IsConflict(err) || apierrors.IsTooManyRequests(err) }

func ReadMayBeRetried(ctx context.Context, c client.Client, key client.ObjectKey) error {
	node := &corev1.Node{}
	if err := c.Get(ctx, key, node); err != nil {
		return err
	}
	if node.Spec.Unschedulable {
		return nil
	}
	node.Spec.Unschedulable = true
	if err := retry.OnError(retry.DefaultRetry, retriable, func() error { return c.Update(ctx, node) }); err != nil {
		return fmt.Errorf("writing: %w", err)
	}
	log.Print("cordoned")
	return nil
}

func ReadOutsideLoop(ctx context.Context, c client.Client, key client.ObjectKey) (err error) {
	node := &corev1.Node{}
	if err := c.Get(ctx, key, node); err != nil {
		return err
	}
	node.Spec.Unschedulable = true
	for range 3 {
		if err = c.Update(ctx, node); !apierrors.IsConflict(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func WrittenTwice(ctx context.Context, nodes typed.NodeInterface) error {
	node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
	if err != nil {
		return err
	}
	node.Spec.Unschedulable = true
	if _, err := nodes.Update(ctx, node, metav1.UpdateOptions{}); err != nil {
		return err
	}
	node.Status.Phase = corev1.NodeTerminated
	_, err = nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{})
	return err
}

func PendingStatus(ctx context.Context, nodes typed.NodeInterface) error {
	node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
	if err != nil {
		return err
	}
	node.Spec.Unschedulable, node.Status.Phase = true, corev1.NodeTerminated
	_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	_, err = nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{})
	return err
}

func EditWiped(ctx context.Context, c client.Client, key client.ObjectKey) error {
	node := &corev1.Node{}
	if err := c.Get(ctx, key, node); err != nil {
		return err
	}
	if node.Labels == nil {
		node.Labels = map[string]string{}
	}
	node.Labels["zone"] = "north"
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := c.Get(ctx, key, node); err != nil {
			return err
		}
		return c.Update(ctx, node)
	})
}

func LateBase(ctx context.Context, c client.Client, key client.ObjectKey) error {
	node := &corev1.Node{}
	if err := c.Get(ctx, key, node); err != nil {
		return err
	}
	node.Spec.Unschedulable = true
	return c.Patch(ctx, node, client.MergeFrom(node.DeepCopy()))
}

func Tolerated(ctx context.Context, maps typed.ConfigMapInterface) (string, error) {
	anchor, err := maps.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "anchor"}}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return "", err
	}
	return string(anchor.UID), nil
}

func Emptied(ctx context.Context, nodes typed.NodeInterface, events record.EventRecorder, node *corev1.Node) (string, error) {
	node, err := nodes.Update(ctx, node, metav1.UpdateOptions{})
	if err != nil {
		events.Event(node, "Warning", "Failed", err.Error())
		return "", err
	}
	return node.ResourceVersion, nil
}

func EventSubject(ctx context.Context, nodes typed.NodeInterface, events record.EventRecorder, node *corev1.Node) error {
	saved, err := nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{})
	events.Event(saved, "Normal", "Reported", "status sent")
	return err
}

func GoesOn(ctx context.Context, nodes typed.NodeInterface, node *corev1.Node) (string, error) {
	saved, err := nodes.Update(ctx, node, metav1.UpdateOptions{})
	if err != nil {
		log.Print(err)
	}
	return uidOf(saved), nil
}

func GivesItsArgumentBack(ctx context.Context, nodes typed.NodeInterface, node *corev1.Node) (*corev1.Node, error) {
	if node.Name == "" {
		return node, fmt.Errorf("node %s has no name", node.UID)
	}
	saved, err := nodes.Update(ctx, node, metav1.UpdateOptions{})
	if err != nil {
		log.Print(err)
	}
	return nodes.UpdateStatus(ctx, saved, metav1.UpdateOptions{})
}

func uidOf(node *corev1.Node) string { return string(node.UID) }

func createAnchor(ctx context.Context, maps typed.ConfigMapInterface) (*corev1.ConfigMap, error) {
	anchor, err := maps.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "anchor"}}, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	return anchor, nil
}

func LogsTooEarly(ctx context.Context, maps typed.ConfigMapInterface) (*corev1.ConfigMap, error) {
	anchor, err := createAnchor(ctx, maps)
	if apierrors.IsAlreadyExists(err) {
		log.Printf("%s exists", anchor.Name)
		if anchor, err = maps.Get(ctx, "anchor", metav1.GetOptions{}); err != nil {
			return nil, err
		}
	}
	return anchor, err
}

func LeftOverwrite(ctx context.Context, nodes typed.NodeInterface) error {
	node, err := nodes.Get(ctx, "a", metav1.GetOptions{})
	if err != nil {
		return err
	}
	node.Spec.Unschedulable = true
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		latest, err := nodes.Get(ctx, "a", metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.ResourceVersion = latest.ResourceVersion
		_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
		return err
	})
}
