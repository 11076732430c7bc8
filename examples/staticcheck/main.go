// This is a bundle of staticcheck's checks and conflictlint, run by staticcheck's
// own driver. A team that has such a bundle adds only the call of AddBareAnalyzers.
package main

import (
	"os"

	"honnef.co/go/tools/lintcmd"
	"honnef.co/go/tools/staticcheck"

	"github.com/conflictlint/conflictlint"
)

func main() {
	cmd := lintcmd.NewCommand("lint")
	cmd.ParseFlags(os.Args[1:])
	cmd.AddAnalyzers(staticcheck.Analyzers...)
	cmd.AddBareAnalyzers(conflictlint.Analyzer, conflictlint.CacheKey())
	cmd.Run()
}
