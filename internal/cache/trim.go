package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const defaultLimit = 512 << 20

// Close keeps the cache within its limit. Listing every entry would cost more
// than a warm run does, so runs note what they wrote in a ledger. When that adds
// up to a quarter of the limit, the cache is cut to the other three quarters.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	written := c.written.Swap(0)
	if written == 0 {
		return
	}
	ledger := filepath.Join(c.dir, "written")
	if total, ok := record(ledger, written); !ok || total >= c.limit/4 {
		_ = os.Remove(ledger)
		c.trim(c.limit / 4 * 3)
	}
}

// record appends a line to the ledger and returns the sum of all lines.
func record(ledger string, written int64) (total int64, ok bool) {
	file, err := os.OpenFile(ledger, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return 0, false
	}
	_, err = file.WriteString(strconv.FormatInt(written, 10) + "\n")
	if file.Close() != nil || err != nil {
		return 0, false
	}
	lines, err := os.ReadFile(ledger)
	if err != nil {
		return 0, false
	}
	for line := range strings.FieldsSeq(string(lines)) {
		n, err := strconv.ParseUint(line, 10, 40)
		if err != nil {
			return 0, false
		}
		total += int64(n)
	}
	return total, true
}

// trim removes the entries used longest ago, until size bytes are left.
func (c *Cache) trim(size int64) {
	type entry struct {
		path string
		size int64
		used time.Time
	}
	var entries []entry
	_ = filepath.WalkDir(c.dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			if info, err := d.Info(); err == nil {
				entries = append(entries, entry{path, info.Size(), info.ModTime()})
			}
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b entry) int { return b.used.Compare(a.used) })
	for _, e := range entries {
		if size -= e.size; size < 0 {
			_ = os.Remove(e.path)
		}
	}
}
