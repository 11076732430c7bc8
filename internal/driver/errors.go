package driver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxSkippedNames is how many packages an error lists by name.
const maxSkippedNames = 5

// errors gives each cause once, with the named packages that it held back.
func (r *run) errors() []Error {
	causes := map[string][]Error{}
	skipped := map[string][]string{}
	wanted := slices.DeleteFunc(slices.Clone(r.units), func(u *unit) bool { return !u.Named || (u.failure != nil || u.partial) && r.excluded(u) })
	for _, u := range withImports(wanted) {
		if u.failure == nil {
			continue
		}
		cause := u.failure.Cause
		causes[cause.Path] = append(causes[cause.Path], u.failure.Errors...)
		if u.Named && cmp.Or(u.ForTest, u.Path) != cause.Path && u.Package != cause {
			skipped[cause.Path] = append(skipped[cause.Path], u.Path)
		}
	}
	all := slices.DeleteFunc(slices.Clone(r.program.Errors), func(e Error) bool {
		return e.File != "" && r.cfg.Excludes != nil && r.cfg.Excludes(e.File)
	})
	for path, errs := range causes {
		errs = sortedErrors(errs)
		// An error that belongs to no package, such as a Go version, says it all.
		if last := &errs[len(errs)-1]; last.Package != "" && skipped[path] != nil {
			last.Message += "\n\t" + describeSkipped(path, skipped[path])
		}
		all = append(all, errs...)
	}
	return sortedErrors(all)
}

func sortedErrors(errs []Error) []Error {
	slices.SortFunc(errs, Error.Compare)
	return slices.Compact(errs)
}

func describeSkipped(cause string, paths []string) string {
	slices.Sort(paths)
	paths = slices.Compact(paths)
	names := strings.Join(paths[:min(len(paths), maxSkippedNames)], ", ")
	if more := len(paths) - maxSkippedNames; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("not analysed for want of %s: %s", cause, names)
}

func (r *run) excluded(u *unit) bool {
	return r.cfg.Excludes != nil && len(u.Files) > 0 && !slices.ContainsFunc(u.Files, func(file string) bool { return !r.cfg.Excludes(file) })
}
