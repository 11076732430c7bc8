package load

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// usedModules returns the folders that a go.work uses, or nil if it cannot be read.
func usedModules(workFile string) []string {
	work := parseWork(workFile)
	if work == nil {
		return nil
	}
	used := []string{}
	for _, use := range work.Use {
		used = append(used, absolute(filepath.Dir(workFile), use.Path))
	}
	return used
}

// replacedFolders returns the folders that a go.mod or go.work puts in place of
// modules.
func replacedFolders(file string) []string {
	var replacements []*modfile.Replace
	if filepath.Base(file) != "go.mod" {
		if work := parseWork(file); work != nil {
			replacements = work.Replace
		}
	} else if module := parseModule(filepath.Dir(file)); module != nil {
		replacements = module.Replace
	}
	var folders []string
	for _, r := range replacements {
		if r.New.Version == "" {
			folders = append(folders, absolute(filepath.Dir(file), r.New.Path))
		}
	}
	return folders
}

// parseModule returns nil for a file that cannot be read. The go command says why.
func parseModule(dir string) *modfile.File {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil || dir == "" {
		return nil
	}
	// Versions play no part here, and the go command accepts branch names too.
	module, _ := modfile.Parse("go.mod", text, func(_, version string) (string, error) { return version, nil })
	return module
}

func parseWork(file string) *modfile.WorkFile {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil
	}
	work, _ := modfile.ParseWork(file, text, nil)
	return work
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
