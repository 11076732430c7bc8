package ir

import (
	"fmt"
	"testing"
)

func TestFilterHoldsItsKeysAndFewOthers(t *testing.T) {
	for _, size := range []int{0, 1, 7, 5000} {
		var keys []string
		for i := range size {
			keys = append(keys, fmt.Sprint("key", i))
		}
		filter := newFilter(keys)
		for _, key := range keys {
			if !filter.MayHold(ProbeOf(key)) {
				t.Fatalf("a filter of %d keys lacks %s", size, key)
			}
		}
		const probes = 2000
		held := 0
		for i := range probes {
			if filter.MayHold(ProbeOf(fmt.Sprint("other", i))) {
				held++
			}
		}
		if held > probes/10 {
			t.Errorf("a filter of %d keys holds %d of %d others", size, held, probes)
		}
	}
}
