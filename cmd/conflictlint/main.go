// Command conflictlint finds Kubernetes writes whose 409 is mishandled. It runs
// on its own, and as go vet's -vettool.
package main

import (
	"os"

	"github.com/conflictlint/conflictlint/internal/analyzer/vet"
	"github.com/conflictlint/conflictlint/internal/cli"
)

func main() {
	if vet.IsVetInvocation(os.Args[1:]) {
		vet.VetMain()
	}
	os.Exit(cli.Main(os.Args[1:]))
}
