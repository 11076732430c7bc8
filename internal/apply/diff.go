package apply

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff prints a patch for `git apply`, to be run in dir. If a file lies outside
// dir, the patch is for the nearest folder that holds all, and says so.
func (r *Result) Diff(w io.Writer, dir string) error {
	// Git does not patch through a symbolic link.
	dir = resolve(dir)
	base := dir
	var names []string
	for _, file := range r.Files {
		names = append(names, resolve(file.Name))
		for !filepath.IsLocal(relative(base, names[len(names)-1])) && filepath.Dir(base) != base {
			base = filepath.Dir(base)
		}
	}
	var patch strings.Builder
	if base != dir {
		fmt.Fprintf(&patch, "Apply this patch in %q.\n", base)
	}
	for i, file := range r.Files {
		if slices.Contains(names[:i], names[i]) {
			continue
		}
		name := filepath.ToSlash(relative(base, names[i]))
		patch.WriteString(udiff.Unified(label("a/"+name), label("b/"+name), string(file.Old), string(file.New)))
	}
	_, err := io.WriteString(w, patch.String())
	return err
}

func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func relative(base, name string) string {
	if rel, err := filepath.Rel(base, name); err == nil {
		return rel
	}
	return name
}

// label writes a file name as git does.
func label(name string) string {
	switch {
	case strings.ContainsAny(name, "\"\\\t\n\r"):
		return strconv.Quote(name)
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}
