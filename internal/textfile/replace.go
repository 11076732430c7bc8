package textfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

// Replace gives a file new contents in one step, or creates it. The file keeps
// its mode, and a symbolic link keeps pointing at it.
func Replace(path string, data []byte) error {
	target := path
	for range maxLinks {
		link, err := os.Readlink(target)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			// Not Join, which would undo ".." before the folder's own links are followed.
			dir, _ := filepath.Split(target)
			link = dir + link
		}
		target = link
	}
	old, statErr := os.Lstat(target)
	if statErr == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", path)
	}

	dir, _ := filepath.Split(target)
	temp, err := os.OpenFile(dir+".conflictlint-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return named(path, err)
	}
	if statErr == nil {
		err = temp.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = temp.Write(data)
	}
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return named(path, err)
	}
	return nil
}
