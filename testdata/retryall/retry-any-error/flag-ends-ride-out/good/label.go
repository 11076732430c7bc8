package good

import (
	"context"
	"log"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

const attempts = 5

func Label(ctx context.Context, pods typed.PodInterface, name string) (err error) {
	for again, attempt := true, 1; again; attempt++ {
		if attempt >= attempts {
			again = false
		}
		_, err = pods.Patch(ctx, name, types.MergePatchType, []byte(`{"metadata":{"labels":{"a":"b"}}}`), metav1.PatchOptions{}) // want strict retry-any-error
		if err == nil {
			return nil
		}
		log.Print(err)
		time.Sleep(time.Second)
	}
	return err
}
