package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

func main() {
	nodeName := flag.String("node", "", "node to migrate")
	stateFile := flag.String("state", "", "file that holds the tunnel address")
	flag.Parse()

	cfg, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	if err := migrate(context.Background(), kubernetes.NewForConfigOrDie(cfg), *nodeName, *stateFile); err != nil {
		log.Fatal(err)
	}
}

func migrate(ctx context.Context, cs kubernetes.Interface, nodeName, stateFile string) error {
	raw, err := os.ReadFile(stateFile)
	if err != nil {
		return err
	}
	address := strings.TrimSpace(string(raw))

	for try := 0; try < 5; try++ {
		node, err := cs.CoreV1().Nodes().Get(ctx, nodeName, metav1.GetOptions{})
		if err != nil {
			return fmt.Errorf("reading node: %w", err)
		}
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, "example.com/tunnel-address", address)
		if _, err = cs.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}); err != nil { // want retry-result-ignored
			if apierrors.IsConflict(err) {
				log.Print("node changed, trying again")
				time.Sleep(time.Second)
				continue
			}
			return fmt.Errorf("writing node: %w", err)
		}
		break
	}

	log.Printf("address %s now lives on node %s", address, nodeName)
	return os.Remove(stateFile)
}
