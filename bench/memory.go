package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory needs Unix, the one system that also counts the CPU time of children.
func peakMemory(state *os.ProcessState) int64 {
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return state.SysUsage().(*syscall.Rusage).Maxrss * unit
}
