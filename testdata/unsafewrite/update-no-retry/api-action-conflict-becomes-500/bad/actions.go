package bad

import (
	"context"
	"fmt"
	"net/http"

	pkgerrors "github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type action func(ctx context.Context, name string) error

type server struct {
	kube    client.Client
	actions map[string]action
}

// Register adds the site actions to mux.
func Register(mux *http.ServeMux, kube client.Client) {
	s := &server{kube: kube}
	s.actions = map[string]action{"startMetrics": s.startMetrics}
	mux.Handle("POST /sites/{name}", s)
}

func (s *server) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	act, ok := s.actions[req.URL.Query().Get("do")]
	if !ok {
		http.Error(w, "no such action", http.StatusBadRequest)
		return
	}
	if err := act(req.Context(), req.PathValue("name")); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (s *server) startMetrics(ctx context.Context, name string) error {
	site := &Site{}
	if err := s.kube.Get(ctx, client.ObjectKey{Name: name}, site); err != nil {
		return fmt.Errorf("reading site: %w", err)
	}
	if site.Spec.Metrics {
		return nil
	}
	site.Spec.Metrics = true
	return pkgerrors.Wrap(s.kube.Update(ctx, site), "starting metrics") // want update-no-retry
}
