// Package plugin registers conflictlint as a module plugin of golangci-lint v2.
// Import it for that effect.
//
// golangci-lint drops a diagnostic's category and shows each related location as
// an issue, so here the message alone carries the rule and the advice.
package plugin

import (
	"os"
	"path/filepath"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/conflictlint/conflictlint/internal/analyzer"
	"github.com/conflictlint/conflictlint/internal/settings"
)

func init() { register.Plugin(analyzer.Name, New) }

// New validates the plugin's settings, which have the keys of .conflictlint.yaml
// and add to that file.
func New(raw any) (register.LinterPlugin, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	s, err := settings.FromValue(raw, configDir(dir))
	if err != nil {
		return nil, err
	}
	return linter{settings: s}, nil
}

// configDir finds the folder that excluded paths start from. golangci-lint does
// not tell a plugin which file it has read.
func configDir(workDir string) string {
	for dir := workDir; ; dir = filepath.Dir(dir) {
		for _, extension := range []string{"yml", "yaml", "toml", "json"} {
			if _, err := os.Stat(filepath.Join(dir, ".golangci."+extension)); err == nil {
				return dir
			}
		}
		if filepath.Dir(dir) == dir {
			return workDir
		}
	}
}

type linter struct{ settings *settings.Settings }

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{
		analyzer.Joined(analyzer.Options{Settings: l.settings, Flat: true}),
		analyzer.CacheKey(),
	}, nil
}

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
