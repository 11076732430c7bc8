package bad

import (
	"context"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Server struct {
	Maps   typedcore.ConfigMapInterface
	Render func(http.ResponseWriter, error) error
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := s.touch(r.Context(), r.FormValue("name")); err != nil {
		w.WriteHeader(http.StatusInternalServerError)
		_ = s.Render(w, err)
	}
}

func (s *Server) touch(ctx context.Context, name string) error {
	cm, err := s.Maps.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	cm.Data["touched"] = "yes"
	_, err = s.Maps.Update(ctx, cm, metav1.UpdateOptions{}) // want update-no-retry
	return err
}
