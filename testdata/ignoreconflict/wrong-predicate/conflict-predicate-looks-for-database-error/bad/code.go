package bad

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

// RevisionError is what the release database returns for an outdated revision.
type RevisionError struct{ Have, Want int }

func (e *RevisionError) Error() string {
	return fmt.Sprintf("revision %d, expected %d", e.Have, e.Want)
}

func isConflict(err error) bool {
	var rev *RevisionError
	return errors.As(err, &rev)
}

// Supersede marks a stored release as replaced.
func Supersede(ctx context.Context, secrets typedcore.SecretInterface, name string) error {
	return retry.OnError(retry.DefaultBackoff, isConflict, func() error { // want wrong-predicate
		release, err := secrets.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		metav1.SetMetaDataLabel(&release.ObjectMeta, "status", "superseded")
		_, err = secrets.Update(ctx, release, metav1.UpdateOptions{})
		return err
	})
}
