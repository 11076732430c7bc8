package bad

import (
	"context"
	"log"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

type Filter struct {
	predicate.Funcs
	Client client.Client
}

func (f Filter) Update(e event.UpdateEvent) bool {
	if e.ObjectOld.GetGeneration() == e.ObjectNew.GetGeneration() {
		return false
	}
	e.ObjectNew.SetLabels(map[string]string{"example.com/outdated": "true"})
	if err := f.Client.Update(context.Background(), e.ObjectNew); err != nil { // want update-no-retry
		log.Print(err)
		return false
	}
	return true
}
