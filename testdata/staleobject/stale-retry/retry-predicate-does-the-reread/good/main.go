package main

import (
	"context"
	"fmt"
	"log"
	"os"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func main() {
	ctx := context.Background()
	c, err := client.New(ctrl.GetConfigOrDie(), client.Options{})
	if err != nil {
		log.Fatal(err)
	}
	key := client.ObjectKey{Namespace: "default", Name: os.Args[1]}
	cron := &batchv1.CronJob{}
	err = c.Get(ctx, key, cron)
	if err != nil {
		log.Fatal(err)
	}
	refreshed := func(err error) bool {
		return apierrors.IsConflict(err) && c.Get(ctx, key, cron) == nil
	}
	err = retry.OnError(retry.DefaultBackoff, refreshed, func() error {
		cron.Spec.Suspend = ptr.To(true)
		return c.Update(ctx, cron)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("suspended", cron.Name)
}
