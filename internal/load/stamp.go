package load

import (
	"os"
	"time"

	"github.com/conflictlint/conflictlint/internal/cache"
)

// A stamp is what the file system says of a file without reading it. That of a
// missing file is zero.
type stamp struct {
	Size     int64
	Modified int64 // nanoseconds
	// Changed also moves when a tool puts the old Modified back.
	Changed int64
	Inode   uint64
}

// before reports whether any change from t on must give another stamp. File
// times come from a coarse clock, and some file systems keep only seconds.
func (s stamp) before(t time.Time) bool {
	tick := 20 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return s.Changed < t.Add(-tick).UnixNano()
}

// ExecutableKey returns the digest of the running program, which is part of the
// key of all that it computes. It reports false if the program cannot be read.
func ExecutableKey(c *cache.Cache) (cache.Key, bool) {
	// This name stays true when the file is replaced while it runs.
	path := "/proc/self/exe"
	name, err := os.Executable()
	if err != nil {
		return cache.Key{}, false
	}
	if !isFile(path) {
		path = name
	}
	key := cache.NewHash(snapshotFormat).Text("executable", name).Sum()
	earlier, _ := cache.Load[map[string]*fingerprint](c, key)
	prints := newFingerprints(earlier, &sources{})
	content := prints.file(path, false).Content
	if prints.renewed {
		cache.Store(c, key, prints.settled())
	}
	return content, content != cache.Key{}
}
