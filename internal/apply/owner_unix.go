//go:build unix

package apply

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters when root fixes a user's files, as in a container.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // other users may not give a file away
	}
}
