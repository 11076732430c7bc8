//go:build cgo

package load

import (
	"strings"
	"testing"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/load/loadtest"
)

func TestCgo(t *testing.T) {
	t.Parallel()
	cfg := Config{Cache: cache.Open(t.TempDir()), Dir: loadtest.Project(t, goMod+`
-- a.go --
package a
import "m/c"
var Probe c.Number
-- c/c.go --
package c
// #include "number.h"
import "C"
type Number C.number
-- c/number.h --
typedef short number;
-- broken/broken.go --
package broken
// #include "missing.h"
import "C"
`)}
	loadtest.Settle()
	got, before := describe(t, cfg)
	for _, want := range []string{"named m a.go: int16\n", "fails in m/broken: m/broken: cgo", "missing.h", "\nnamed m/c c.go"} {
		if !strings.Contains(got, want) || strings.Contains(got, "fails in m/c") {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
	loadtest.Write(t, cfg.Dir, "-- c/number.h --\ntypedef float number;\n")
	got, after := describe(t, cfg)
	if !strings.Contains(got, "a.go: float32") || changedKeys(before, after) != "m m/c" {
		t.Errorf("after an edit of the header, the keys of %q changed:\n%s", changedKeys(before, after), got)
	}
}

// cgo works on several files at once, and the second one here fails sooner.
func TestCgoFailureNamesTheFirstFile(t *testing.T) {
	t.Parallel()
	dir := loadtest.Project(t, goMod+`
-- a.go --
package a
// #include "long.h"
// #include "first.h"
import "C"
-- b.go --
package a
// #include "second.h"
import "C"
-- long.h --
`+strings.Repeat("#define SAME 1\n", 300_000))
	if got, _ := describe(t, Config{Dir: dir}); !strings.Contains(got, "first.h") || strings.Contains(got, "second.h") {
		t.Errorf("want only the missing header of a.go in:\n%s", got)
	}
}
