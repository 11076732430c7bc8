package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// walkTree returns the Go files that folder/... covers, and the modules at which
// it stops. It passes over the folders that the go command does.
func walkTree(module, folder string) (files, nested []string) {
	ignored := ignoredFolders(module)
	var walk func(dir string)
	walk = func(dir string) {
		// The go command reports a folder that cannot be read.
		entries, _ := os.ReadDir(dir)
		if dir != folder && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == "go.mod" && !e.IsDir() }) {
			// A module cache inside the checkout holds none of the user's code.
			if !strings.Contains(dir[len(folder):], "@v") {
				nested = append(nested, dir)
			}
			return
		}
		for _, entry := range entries {
			name := entry.Name()
			switch {
			case isHidden(name):
			case entry.IsDir():
				if path := filepath.Join(dir, name); name != "testdata" && name != "vendor" && !ignored(path) {
					walk(path)
				}
			case strings.HasSuffix(name, ".go"):
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	walk(folder)
	return files, nested
}

func isHidden(name string) bool { return name[0] == '.' || name[0] == '_' }

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

// ignoredFolders follows the ignore directives of a module's go.mod.
func ignoredFolders(module string) func(dir string) bool {
	var directives []*modfile.Ignore
	if file := parseModule(module); file != nil {
		directives = file.Ignore
	}
	return func(dir string) bool {
		return slices.ContainsFunc(directives, func(d *modfile.Ignore) bool {
			if strings.HasPrefix(d.Path, "./") {
				return dir == filepath.Join(module, d.Path)
			}
			return strings.HasSuffix(filepath.ToSlash(dir[len(module):]), "/"+strings.Trim(d.Path, "/"))
		})
	}
}

// excluded returns the named Go files that are in no package. The go command
// does not mention a folder in which it leaves out every file.
func (w *workspace) excluded(list *listing) []string {
	var files []string
	listed := map[string]bool{}
	for _, p := range list.Packages {
		if !p.DepOnly {
			listed[p.Dir] = true
			files = append(files, p.paths(p.IgnoredGoFiles)...)
		}
	}
	for _, file := range w.tree {
		if !listed[filepath.Dir(file)] {
			files = append(files, file)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return isTest(file) && !w.cfg.Tests })
}

// findUp returns the nearest folder, from dir upwards, that holds the file name.
func findUp(dir, name string) string {
	for !isFile(filepath.Join(dir, name)) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || os.IsPathSeparator(rest[0]))
}
