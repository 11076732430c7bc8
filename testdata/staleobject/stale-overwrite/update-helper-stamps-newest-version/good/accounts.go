package good

import (
	"context"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/fixtures/staleobject/stale-overwrite/update-helper-stamps-newest-version/good/kube"
)

type Accounts struct {
	lists kube.ConfigMaps
	key   client.ObjectKey
}

func NewAccounts(c client.Client, key client.ObjectKey) *Accounts {
	return &Accounts{lists: kube.NewConfigMaps(c), key: key}
}

// Grant records the rights of one user.
func (a *Accounts) Grant(ctx context.Context, user, rights string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		list, err := a.lists.Read(ctx, a.key)
		if err != nil {
			return err
		}
		if list.Data == nil {
			list.Data = map[string]string{}
		}
		list.Data[user] = rights
		return a.lists.Write(ctx, list)
	})
}
