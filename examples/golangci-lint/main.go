// This is golangci-lint with the conflictlint plugin, built from Go modules
// alone. It serves where `golangci-lint custom` cannot clone from GitHub.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/conflictlint/conflictlint/plugin"
)

func main() {
	if err := commands.Execute(commands.BuildInfo{GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
