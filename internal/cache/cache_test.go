package cache

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"
)

func keyOf(n int) Key { return NewHash("test").Text(strconv.Itoa(n)).Sum() }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestValueSurvivesReopening(t *testing.T) {
	type value struct {
		Name string
		Key  Key
	}
	dir, want := t.TempDir(), value{"caf\xe9", keyOf(7)}
	Store(Open(dir), keyOf(1), want)
	if got, ok := Load[value](Open(dir), keyOf(1)); !ok || got != want {
		t.Errorf("got %v, %t; want %v", got, ok, want)
	}
	if _, ok := Load[value](Open(dir), keyOf(2)); ok {
		t.Error("found a key that was never stored")
	}
	if _, ok := Load[[]int](Open(dir), keyOf(1)); ok {
		t.Error("decoded a value of another type")
	}
}

func TestOffHoldsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	c := Open("off")
	c.Put(keyOf(1), []byte("value"))
	c.Close()
	if _, ok := c.Get(keyOf(1)); ok {
		t.Error("got a value")
	}
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("wrote %v", entries)
	}
}

func TestPartsOfAKeyDoNotRunTogether(t *testing.T) {
	seen := map[Key]int{}
	for i, h := range []*Hash{
		NewHash("k").Text("ab", "c"), NewHash("k").Text("a", "bc"), NewHash("k").Text("ab").Text("c"),
		NewHash("k").Text("abc"), NewHash("k").Text("abc", ""), NewHash("k").Text("abc").Text(), NewHash("kabc"),
	} {
		if j, ok := seen[h.Sum()]; ok {
			t.Errorf("keys %d and %d are equal", j, i)
		}
		seen[h.Sum()] = i
	}
}

func TestDamagedEntryIsAMiss(t *testing.T) {
	c := Open(t.TempDir())
	c.Put(keyOf(1), []byte("a value"))
	whole := seal(keyOf(1), []byte("a value"))
	damaged := [][]byte{seal(keyOf(2), []byte("a value")), append(bytes.Clone(whole), 0)}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		damaged = append(damaged, whole[:i], flipped)
	}
	for _, entry := range damaged {
		must(t, os.WriteFile(c.path(keyOf(1)), entry, 0o666))
		if value, ok := c.Get(keyOf(1)); ok {
			t.Fatalf("entry %x gave %q", entry, value)
		}
	}
	c.Put(keyOf(1), []byte("again"))
	if value, _ := c.Get(keyOf(1)); string(value) != "again" {
		t.Errorf("after a new Put: %q", value)
	}
}

func TestUnusableFolderIsAMiss(t *testing.T) {
	file := filepath.Join(t.TempDir(), "source.go")
	must(t, os.WriteFile(file, []byte("package p"), 0o666))
	c := Open(file)
	c.Put(keyOf(1), []byte("value"))
	c.Close()
	if _, ok := c.Get(keyOf(1)); ok {
		t.Error("got a value")
	}
	if text, _ := os.ReadFile(file); string(text) != "package p" {
		t.Errorf("the file now holds %q", text)
	}
}

func TestRivalWritersNeverMixValues(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			c := Open(dir)
			for range 25 {
				c.Put(keyOf(1), bytes.Repeat([]byte{byte(writer)}, 1<<14))
				if value, ok := c.Get(keyOf(1)); ok && bytes.Count(value, value[:1]) != 1<<14 {
					t.Error("read a mixed value")
				}
				c.Close()
			}
		})
	}
	group.Wait()
	if _, ok := Open(dir).Get(keyOf(1)); !ok {
		t.Error("no writer's value is left")
	}
}

func TestSizeIsBoundedAndWhatIsUsedStays(t *testing.T) {
	dir := t.TempDir()
	bystander := filepath.Join(dir, "notes.txt")
	must(t, os.WriteFile(bystander, make([]byte, 100), 0o666))
	const limit = 40 << 10
	c := Open(dir)
	c.limit = limit
	longAgo := time.Now().Add(-100 * time.Hour)
	for n := range 100 {
		c.Put(keyOf(n), make([]byte, 1<<10))
		written := longAgo.Add(time.Duration(n) * time.Minute)
		must(t, os.Chtimes(c.path(keyOf(n)), written, written))
		if _, ok := c.Get(keyOf(0)); !ok {
			t.Fatalf("the entry in use went after %d runs", n)
		}
		c.Close()
		if size := sizeOf(t, c.dir); size > limit {
			t.Fatalf("%d bytes after %d runs", size, n)
		}
	}
	if _, ok := c.Get(keyOf(1)); ok {
		t.Error("the oldest entry is still there")
	}
	if _, ok := c.Get(keyOf(99)); !ok {
		t.Error("the newest entry is gone")
	}
	if _, err := os.Stat(bystander); err != nil {
		t.Error(err)
	}
}

func sizeOf(t *testing.T, dir string) (size int64) {
	must(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

// FuzzEntry takes its input both as a whole entry and as the value in a sound one.
func FuzzEntry(f *testing.F) {
	type value struct {
		Names map[string][]int
		Key   Key
	}
	c, key := Open(f.TempDir()), keyOf(1)
	Store(c, key, value{map[string][]int{"a": {1, 2}}, key})
	encoded, _ := c.Get(key)
	for _, seed := range [][]byte{nil, encoded, encoded[:len(encoded)/2], seal(key, encoded), seal(key, nil)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, ok := unseal(key, data); ok && !bytes.Equal(seal(key, got), data) {
			t.Errorf("accepted an entry that Put cannot have written")
		}
		c.Put(key, data)
		if got, ok := c.Get(key); !ok || !bytes.Equal(got, data) {
			t.Errorf("got %x back", got)
		}
		if got, ok := Load[value](c, key); !ok && (got.Names != nil || got.Key != Key{}) {
			t.Errorf("a miss gave %v", got)
		}
	})
}
