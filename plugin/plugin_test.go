package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

func TestRegistered(t *testing.T) {
	newPlugin, err := register.GetPlugin("conflictlint")
	if err != nil {
		t.Fatal(err)
	}
	for _, raw := range []any{nil, map[string]any{"strict": true, "rules": map[string]any{"stale-retry": false}}} {
		linter, err := newPlugin(raw)
		if err != nil {
			t.Fatal(err)
		}
		analyzers, err := linter.BuildAnalyzers()
		if err != nil {
			t.Fatal(err)
		}
		if err := analysis.Validate(analyzers); err != nil || analyzers[0].Name != "conflictlint" {
			t.Errorf("got the analyzers %v: %v", analyzers, err)
		}
	}
}

func TestInvalidSettingsGetTheNearestName(t *testing.T) {
	for want, raw := range map[string]any{
		`"strict"`:      map[string]any{"strcit": true},
		`"stale-retry"`: map[string]any{"rules": map[string]any{"stale-retyr": "off"}},
	} {
		if _, err := New(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want an error with %s", raw, err, want)
		}
	}
}

func TestConfigDirIsThatOfTheNearestFile(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{".golangci.yml": {}, "nested/.golangci.toml": {}}); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{".": ".", "pkg/store": ".", "nested/pkg": "nested"} {
		if got := configDir(filepath.Join(root, dir)); got != filepath.Join(root, want) {
			t.Errorf("%s: got %s, want %s", dir, got, want)
		}
	}
}
