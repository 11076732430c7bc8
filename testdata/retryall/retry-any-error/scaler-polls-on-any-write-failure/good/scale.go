package good

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"example.com/fixtures/retryall/retry-any-error/scaler-polls-on-any-write-failure/good/resize"
)

func resized(r resize.Resizer, name string, size int32, last *error) wait.ConditionWithContextFunc {
	return func(ctx context.Context) (bool, error) {
		err := r.TryResize(ctx, name, size)
		switch failure := err.(type) {
		case nil:
			return true, nil
		case resize.Failure:
			if failure.Kind == resize.WriteConflicted {
				*last = err
				return false, nil
			}
		}
		return false, err
	}
}

// Scale sets the size of a Deployment.
func Scale(ctx context.Context, kube kubernetes.Interface, namespace, name string, size int32) error {
	var last error
	r := resize.Deployments{API: kube.AppsV1().Deployments(namespace)}
	if err := wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, resized(r, name, size, &last)); err != nil {
		return errors.Join(err, last)
	}
	return nil
}
