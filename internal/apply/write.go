package apply

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// staged is a file's new content, waiting beside it.
type staged struct{ target, temp string }

// Write replaces the changed files. Its error names each file that it left
// alone; Fixed and Left are then corrected to say what is on disk.
func (r *Result) Write() error {
	ready, failed := map[string]staged{}, map[string]error{}
	for _, file := range r.Files {
		s, err := stage(file)
		if err != nil {
			failed[file.Name] = err
			continue
		}
		ready[file.Name] = s
	}
	r.failTogether(failed)
	var errs []error
	for _, file := range r.Files {
		s, ok := ready[file.Name]
		if failed[file.Name] == nil {
			if failed[file.Name] = s.commit(file); failed[file.Name] == nil {
				continue
			}
		}
		if ok {
			_ = os.Remove(s.temp) // the reason for leaving the file alone matters more
		}
		errs = append(errs, fmt.Errorf("%s was not fixed: %w", file.Name, failed[file.Name]))
	}
	r.forget(failed)
	return errors.Join(errs...)
}

func stage(file File) (s staged, err error) {
	if s.target, err = filepath.EvalSymlinks(file.Name); err != nil {
		return s, err
	}
	info, err := os.Stat(s.target)
	if err != nil {
		return s, err
	}
	if err := unchanged(s.target, file); err != nil {
		return s, err
	}
	// The go command ignores a name that begins with a dot, should this one be left behind.
	temp, err := os.CreateTemp(filepath.Dir(s.target), ".conflictlint-*")
	if err != nil {
		return s, err
	}
	s.temp = temp.Name()
	_, err = temp.Write(file.New)
	keepOwner(temp, info)
	if err = errors.Join(err, temp.Chmod(info.Mode()), temp.Sync(), temp.Close()); err != nil {
		return s, errors.Join(err, os.Remove(s.temp))
	}
	return s, nil
}

func unchanged(target string, file File) error {
	current, err := os.ReadFile(target)
	if err == nil && !bytes.Equal(current, file.Old) && !bytes.Equal(current, file.New) {
		return errors.New("it changed while conflictlint ran; run again")
	}
	return err
}

func (s staged) commit(file File) error {
	if err := unchanged(s.target, file); err != nil {
		return err
	}
	return os.Rename(s.temp, s.target)
}

// failTogether extends failed to the files that share a fix with one of them.
func (r *Result) failTogether(failed map[string]error) {
	for known := -1; known != len(failed); {
		known = len(failed)
		for _, f := range r.Fixed {
			i := slices.IndexFunc(f.Fix.Edits, func(e finding.Edit) bool { return failed[e.File] != nil })
			for _, e := range f.Fix.Edits {
				if i >= 0 && failed[e.File] == nil {
					failed[e.File] = fmt.Errorf("its fix also changes %s", f.Fix.Edits[i].File)
				}
			}
		}
	}
}

// forget takes back the fixes of the files that were not written.
func (r *Result) forget(failed map[string]error) {
	undone := func(f finding.Finding) bool {
		return f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, func(e finding.Edit) bool { return failed[e.File] != nil })
	}
	r.Files = slices.DeleteFunc(r.Files, func(file File) bool { return failed[file.Name] != nil })
	r.Fixed = slices.DeleteFunc(r.Fixed, undone)
	r.Left = slices.DeleteFunc(r.Left, func(f finding.Finding) bool { return failed[f.Span.File] != nil })
	for _, f := range r.before {
		if failed[f.Span.File] != nil || undone(f) {
			r.Left = append(r.Left, f)
		}
	}
	finding.Sort(r.Left)
}
