package settings

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/conflictlint/conflictlint/internal/textfile"
)

// MaxFileSize is the size of the largest settings file.
const MaxFileSize = 1 << 20

var fileNames = []string{".conflictlint.yaml", ".conflictlint.yml"}

// Load reads one settings file.
func Load(file string) (*Settings, error) {
	data, err := textfile.Read(file, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Find returns the settings for the package in dir: those of the nearest file in
// dir or above it, up to the root of the repository, or else the defaults.
func Find(dir string) (*Settings, error) { return new(Finder).Find(dir) }

// Finder is Find with a memory, for one run. It is safe for concurrent use.
type Finder struct {
	found sync.Map // folder -> func() (*Settings, error)
}

// Find is like the function Find. Callers must not change the result.
func (f *Finder) Find(dir string) (*Settings, error) {
	search, _ := f.found.LoadOrStore(dir, sync.OnceValues(func() (*Settings, error) { return f.search(dir) }))
	return search.(func() (*Settings, error))()
}

func (f *Finder) search(dir string) (*Settings, error) {
	if resolved := physical(dir); resolved != dir {
		return f.Find(resolved)
	}
	switch files := filesIn(dir); {
	case len(files) > 1:
		return nil, fmt.Errorf("%s holds both %s; keep one", dir, strings.Join(fileNames, " and "))
	case len(files) == 1:
		return Load(files[0])
	case isTop(dir):
		return &Settings{}, nil
	}
	return f.Find(filepath.Dir(dir))
}

func filesIn(dir string) []string {
	var files []string
	for _, name := range fileNames {
		if file := filepath.Join(dir, name); exists(file) {
			files = append(files, file)
		}
	}
	return files
}

// isTop ends the search at the repository, so that a file in someone's home
// folder cannot make their results differ from those of CI.
func isTop(dir string) bool { return filepath.Dir(dir) == dir || exists(filepath.Join(dir, ".git")) }

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// Digest changes whenever a settings file does that could apply to a package of
// the module or workspace around dir. It is for drivers that cache results.
func Digest(dir string) string {
	dir = physical(dir)
	root := dir
	var files []string
	for ; ; dir = filepath.Dir(dir) {
		files = append(files, filesIn(dir)...)
		if exists(filepath.Join(dir, "go.mod")) || exists(filepath.Join(dir, "go.work")) {
			root = dir
		}
		if isTop(dir) {
			break
		}
	}
	// A folder that cannot be read holds no package that can be analysed.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && path != root && slices.Contains([]string{".git", "vendor", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case slices.Contains(fileNames, entry.Name()):
			files = append(files, path)
		}
		return nil
	})
	slices.Sort(files)
	var text []byte
	for _, file := range slices.Compact(files) {
		data, err := textfile.Read(file, MaxFileSize)
		text = fmt.Appendf(text, "%q %q %v\n", file, data, err)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
