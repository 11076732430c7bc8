package good

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Provision sets up the account of a build agent and its token.
func Provision(ctx context.Context, c client.Client, namespace, name string) error {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	err := c.Create(ctx, account)
	if apierrors.IsAlreadyExists(err) {
		err = c.Get(ctx, client.ObjectKeyFromObject(account), account)
	}
	if err != nil {
		return err
	}
	token := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace:       namespace,
		Name:            name + "-token",
		OwnerReferences: ownedBy(account),
	}}
	return client.IgnoreAlreadyExists(c.Create(ctx, token))
}

func ownedBy(account client.Object) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: "v1", Kind: "ServiceAccount", Name: account.GetName(), UID: account.GetUID()}}
}
