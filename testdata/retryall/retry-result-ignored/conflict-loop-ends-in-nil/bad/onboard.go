package bad

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// Onboarding tracks which set-up steps a team's namespace has been through.
type Onboarding struct {
	API kubernetes.Interface
}

// Record stores the finished steps and reports whether none is left.
func (o *Onboarding) Record(ctx context.Context, team string, done, required []string) (bool, error) {
	complete := slices.Equal(done, required)
	if err := o.saveProgress(ctx, team, strings.Join(done, ","), complete); err != nil {
		return false, fmt.Errorf("team %s: %w", team, err)
	}
	return complete, nil
}

func (o *Onboarding) saveProgress(ctx context.Context, team, steps string, complete bool) error {
	pause := 50 * time.Millisecond
	for round := 1; round <= 4; round++ {
		ns, err := o.API.CoreV1().Namespaces().Get(ctx, team, metav1.GetOptions{})
		if err != nil {
			return err
		}
		metav1.SetMetaDataAnnotation(&ns.ObjectMeta, "example.com/steps", steps)
		if complete {
			metav1.SetMetaDataLabel(&ns.ObjectMeta, "example.com/onboarded", "true")
		}
		if _, err := o.API.CoreV1().Namespaces().Update(ctx, ns, metav1.UpdateOptions{}); err != nil { // want retry-result-ignored
			if !apierrors.IsConflict(err) {
				return err
			}
			time.Sleep(pause)
			pause *= 2
			continue
		}
		return nil
	}
	return nil
}
