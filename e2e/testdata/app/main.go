// Command app has one faulty subcommand for each kind of fix.
//
// Usage: app SERVER NAMESPACE SUBCOMMAND
package main

import (
	"context"
	"log"
	"os"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// subject is the name of the one object that each subcommand writes.
const subject = "subject"

type app struct {
	config    *rest.Config
	namespace string
	key       client.ObjectKey
	typed     kubernetes.Interface
	dynamic   dynamic.Interface
	client    client.Client
}

func main() {
	a := &app{config: &rest.Config{Host: os.Args[1], QPS: -1}, namespace: os.Args[2]}
	a.key = client.ObjectKey{Namespace: a.namespace, Name: subject}
	a.typed, a.dynamic = kubernetes.NewForConfigOrDie(a.config), dynamic.NewForConfigOrDie(a.config)
	var err error
	if a.client, err = client.New(a.config, client.Options{}); err != nil {
		log.Fatal(err)
	}
	if err := a.run(context.Background(), os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func (a *app) run(ctx context.Context, command string) error {
	switch command {
	case "updateTyped":
		return a.updateTyped(ctx)
	case "updateDynamic":
		return a.updateDynamic(ctx)
	case "updateRuntime":
		return a.updateRuntime(ctx)
	case "updateListed":
		return a.updateListed(ctx)
	case "retryAnyError":
		return a.retryAnyError(ctx)
	case "retryResultIgnored":
		return a.retryResultIgnored(ctx)
	case "masked":
		return a.masked(ctx)
	case "staleRetry":
		return a.staleRetry(ctx)
	case "lostMutation":
		return a.lostMutation(ctx)
	case "staleAfterWrite":
		return a.staleAfterWrite(ctx)
	case "unlockedPatch":
		return a.unlockedPatch(ctx)
	case "missingVersion":
		return a.missingVersion(ctx)
	case "wrongPredicate":
		return a.wrongPredicate(ctx)
	case "failedWriteResult":
		return a.failedWriteResult(ctx)
	case "createTyped":
		return a.createTyped(ctx)
	case "createRuntime":
		return a.createRuntime(ctx)
	case "createDefaulted":
		return a.createDefaulted(ctx)
	case "createDynamic":
		return a.createDynamic(ctx)
	case "createCopied":
		return a.createCopied(ctx)
	case "createNamespace":
		return a.createNamespace(ctx)
	case "replayedUpdate":
		return a.replayedUpdate(ctx)
	}
	return a.control(ctx, command)
}
