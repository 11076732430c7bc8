// Package cache keeps byte strings on disk under keys made from all their inputs.
//
// Nothing here can fail a run or change its result. An entry is written under a
// temporary name and renamed, and carries a checksum over its key and value, so
// whatever a crash, a rival run or a full disk leaves behind reads as a miss.
// That makes locks and fsync unnecessary.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

const (
	// layout names the folder of this format, so that the cache never touches
	// other files in a folder that the user chose.
	layout = "entries-v1"
	// touchAfter spares a write for each read: the order of use, which trimming
	// goes by, is only this exact.
	touchAfter = time.Hour
)

// Cache is safe for concurrent use. A nil Cache holds nothing.
type Cache struct {
	dir     string
	limit   int64
	written atomic.Int64
}

// Open returns the cache for a value of CONFLICTLINT_CACHE: a folder, "off", or
// empty for the user's cache folder.
func Open(setting string) *Cache {
	switch setting {
	case "off":
		return nil
	case "":
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		setting = filepath.Join(dir, "conflictlint")
	}
	return &Cache{dir: filepath.Join(setting, layout), limit: defaultLimit}
}

func (c *Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.dir, name[:1], name)
}

// Get returns the value that was put under key.
func (c *Cache) Get(key Key) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	path := c.path(key)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > c.limit {
		return nil, false
	}
	entry, err := os.ReadFile(path)
	if err != nil {
		return nil, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchAfter {
		_ = os.Chtimes(path, now, now)
	}
	return unseal(key, entry)
}

// Put stores value if it can.
func (c *Cache) Put(key Key, value []byte) {
	if c == nil {
		return
	}
	path := c.path(key)
	if os.MkdirAll(filepath.Dir(path), 0o777) != nil {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return
	}
	n, err := file.Write(seal(key, value))
	if file.Close() != nil || err != nil || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
		return
	}
	c.written.Add(int64(n))
}

// Load returns the value that Store put under key.
func Load[T any](c *Cache, key Key) (T, bool) {
	var value, zero T
	data, ok := c.Get(key)
	if !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(&value) != nil {
		return zero, false
	}
	return value, true
}

// Store puts the exported fields of value under key.
func Store[T any](c *Cache, key Key, value T) {
	var data bytes.Buffer
	if c != nil && gob.NewEncoder(&data).Encode(value) == nil {
		c.Put(key, data.Bytes())
	}
}

func seal(key Key, value []byte) []byte {
	return append(checksum(key, value), value...)
}

func unseal(key Key, entry []byte) ([]byte, bool) {
	if len(entry) < sha256.Size {
		return nil, false
	}
	sum, value := entry[:sha256.Size], entry[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, value)) {
		return nil, false
	}
	return value, true
}

func checksum(key Key, value []byte) []byte {
	h := sha256.New()
	h.Write(key[:])
	h.Write(value)
	return h.Sum(nil)
}
