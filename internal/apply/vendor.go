package apply

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/conflictlint/conflictlint/internal/fix"
)

// optional are the packages that a fix may import although the vendor folder
// of a module with a Kubernetes client lacks them, each with what fixes use of it.
var optional = []struct{ module, path, declarations string }{
	{"k8s.io/client-go", "k8s.io/client-go/util/retry", `package retry

import "k8s.io/apimachinery/pkg/util/wait"

var DefaultRetry, DefaultBackoff = wait.Backoff{Steps: 5}, wait.Backoff{Steps: 4}

func RetryOnConflict(wait.Backoff, func() error) error { panic("declaration only") }
`},
	{"k8s.io/apimachinery", "k8s.io/apimachinery/pkg/api/equality", `package equality

import "k8s.io/apimachinery/pkg/conversion"

var Semantic conversion.Equalities
`},
}

// vendorStubs returns an overlay that lets files be checked before `go mod
// vendor` has brought in their new imports, and notes that say to run it.
func vendorStubs(files map[string][]byte) (overlay map[string][]byte, notes []string) {
	overlay = map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		vendor := fix.FindModule(filepath.Dir(name)).Vendor
		for _, pkg := range optional {
			dir, list := filepath.Join(vendor, pkg.path), filepath.Join(vendor, "modules.txt")
			stub := filepath.Join(dir, "declarations.go")
			if vendor == "" || overlay[stub] != nil || !bytes.Contains(files[name], []byte(strconv.Quote(pkg.path))) {
				continue
			}
			if _, err := os.Stat(dir); err == nil {
				continue
			}
			if overlay[list] == nil {
				// An unreadable list shows up as the fix's compile error.
				overlay[list], _ = os.ReadFile(list)
			}
			overlay[stub], overlay[list] = []byte(pkg.declarations), listPackage(overlay[list], pkg.module, pkg.path)
			notes = append(notes, fmt.Sprintf("run `go mod vendor` in %s: the fixes import %s, which is not vendored yet", filepath.Dir(vendor), pkg.path))
		}
	}
	return overlay, notes
}

// listPackage adds a package to its module in the text of vendor/modules.txt.
func listPackage(list []byte, module, path string) []byte {
	lines := bytes.SplitAfter(list, []byte("\n"))
	i := slices.IndexFunc(lines, func(line []byte) bool { return bytes.HasPrefix(line, []byte(module+"/")) })
	if i < 0 {
		return list
	}
	return bytes.Join(slices.Insert(lines, i, []byte(path+"\n")), nil)
}
