package fix

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/finding"
)

func extract(t *testing.T, archive string) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFindModule(t *testing.T) {
	t.Setenv("GOWORK", "")
	const mod = "-- m/go.mod --\nmodule m\ngo 1.22\nrequire k8s.io/client-go v0.32.0\n"
	for name, test := range map[string]struct{ archive, want string }{
		"required":               {mod, "v0.32.0"},
		"replaced":               {mod + "replace k8s.io/client-go => k8s.io/client-go v0.35.1\n", "v0.35.1"},
		"other version replaced": {mod + "replace k8s.io/client-go v0.1.0 => k8s.io/client-go v0.35.1\n", "v0.32.0"},
		"replaced by a folder":   {mod + "replace k8s.io/client-go => ../fork\n", ""},
		"raised by a workspace":  {mod + "-- n/go.mod --\nmodule n\nrequire k8s.io/client-go v0.36.0\n-- go.work --\nuse ./m\nuse ./n\n", "v0.36.0"},
	} {
		if got := FindModule(filepath.Join(extract(t, test.archive), "m", "pkg")); got.ClientGo != test.want || got.Go != "1.22" {
			t.Errorf("%s: got %+v, want client-go %q", name, got, test.want)
		}
	}
}

func TestReleasesThatHideCancellation(t *testing.T) {
	for release, want := range map[string]bool{
		"v0.26.0": false, "v0.33.0": false, "v0.33.1": true, "v0.36.4": true, "v0.37.0-rc.1": true, "v0.37.0": false,
		"v11.0.0+incompatible": false, "v0.0.0-20250101000000-abcdefabcdef": true, "": true,
	} {
		if got := (Module{ClientGo: release}).hidesCancellation(); got != want {
			t.Errorf("%q: got %v, want %v", release, got, want)
		}
	}
}

func TestUnvendored(t *testing.T) {
	t.Setenv("GOWORK", "off")
	m := FindModule(extract(t, "-- go.mod --\nmodule m\n-- vendor/modules.txt --\n-- vendor/a.io/there/x.go --\n"))
	if got := m.Unvendored([]string{"errors", "a.io/there", "a.io/missing"}); !slices.Equal(got, []string{"a.io/missing"}) {
		t.Errorf("got %q", got)
	}
}

func TestEveryRuleHasAdvice(t *testing.T) {
	for _, pass := range []string{finding.RetryAll, finding.IgnoreConflict, finding.UnsafeWrite, finding.StaleObject} {
		for _, rule := range catalog.OfPass(pass) {
			if strings.TrimSuffix(Advice(rule.ID), ".") == "" {
				t.Errorf("%s has no advice", rule.ID)
			}
		}
	}
}
