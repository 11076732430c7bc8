package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
)

type heart struct {
	cs   kubernetes.Interface
	name string
}

func (h *heart) beat(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	defer time.AfterFunc(10*time.Second, func() { h.beat(ctx) })
	api := h.cs.CoordinationV1().Leases("agents")
	lease, err := api.Get(ctx, h.name, metav1.GetOptions{})
	if err == nil {
		lease.Spec.RenewTime = ptr.To(metav1.NowMicro())
		_, err = api.Update(ctx, lease, metav1.UpdateOptions{})
	}
	if err != nil {
		log.Printf("heartbeat: %v", err)
	}
}

func main() {
	ctx := context.Background()
	cs := kubernetes.NewForConfigOrDie(ctrl.GetConfigOrDie())
	h := &heart{cs: cs, name: os.Getenv("POD_NAME")}
	go h.beat(ctx)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
