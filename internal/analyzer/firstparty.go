package analyzer

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

// sourceFiles names the files that the user wrote. For a file that cgo has
// translated it gives the original. What the go command has generated, such as
// the main of a test, is left out.
func sourceFiles(fset *token.FileSet, files []*ast.File) []string {
	var names []string
	for _, file := range files {
		name := fset.PositionFor(file.Package, false).Filename
		if !isSourceName(name) {
			name = fset.Position(file.Package).Filename
		}
		if isSourceName(name) {
			names = append(names, name)
		}
	}
	return names
}

func isSourceName(name string) bool {
	base := filepath.Base(name)
	return strings.HasSuffix(base, ".go") && !strings.HasSuffix(base, ".cgo1.go") && !strings.HasPrefix(base, "_")
}

// isFirstParty reports whether a package's file lies outside GOROOT, the module
// cache and vendor. It goes by the layout of those folders, because pass.Module
// differs from driver to driver, and the go command that listed the file need
// not be the one that built the analyzer.
func isFirstParty(pkgPath, file string) bool {
	dir := filepath.Dir(file)
	if root, ok := strings.CutSuffix(filepath.ToSlash(dir), "/"+strings.TrimSuffix(pkgPath, "_test")); ok {
		if strings.HasSuffix(root, "/vendor") || isStandardRoot(root) {
			return false
		}
	}
	return !inModuleCache(dir)
}

func isStandardRoot(dir string) bool {
	data, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && modfile.ModulePath(data) == "std"
}

// inModuleCache looks for a folder named as MODULE@VERSION below one that holds
// the go command's downloads.
func inModuleCache(dir string) bool {
	versioned := false
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		if _, version, _ := strings.Cut(filepath.Base(dir), "@"); semver.IsValid(version) {
			versioned = true
		}
		if versioned {
			if _, err := os.Stat(filepath.Join(parent, "cache", "download")); err == nil {
				return true
			}
		}
	}
	return false
}
