package api

import (
	"log"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
)

type Server struct{ Nodes typed.NodeInterface }

func (s *Server) Cordon(w http.ResponseWriter, r *http.Request) {
	node, err := s.Nodes.Get(r.Context(), r.PathValue("name"), metav1.GetOptions{})
	if err != nil {
		http.NotFound(w, r)
		return
	}
	node.Spec.Unschedulable = true
	if _, err := s.Nodes.Update(r.Context(), node, metav1.UpdateOptions{}); err != nil { // want update-no-retry
		log.Print(err)
	}
}
