package driver

import (
	"runtime"
	"runtime/metrics"
	"time"
)

const heapFloor = 96 << 20

// raiseHeapFloor spares the garbage collector its many runs on a small heap, by
// holding a block that is never touched and so takes up no memory. The block
// would add its size to the peak, so it is let go once the heap outgrows it, or
// when done is closed.
func raiseHeapFloor(done <-chan struct{}) {
	block := make([]byte, heapFloor)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	ticker := time.NewTicker(50 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
			if metrics.Read(live); live[0].Value.Uint64() > 2*heapFloor {
				runtime.KeepAlive(block)
				return
			}
		}
	}
}
