//go:build large

package load

import (
	"path/filepath"
	"testing"

	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

func TestDeclarationsOfAllLibraries(t *testing.T) {
	fixtures, err := filepath.Abs("../../testdata")
	loadtest.Must(t, err)
	compareDeclarations(t, fixtures, "std", "sigs.k8s.io/controller-runtime", "k8s.io/client-go/informers")
}
