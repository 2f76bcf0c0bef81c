package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections, the heap grows by a share of what is live, and by a fixed
// amount: parsing allocates far more than it keeps, even where it keeps little.
const (
	growthPercent = 60
	growthBytes   = 256 << 20
)

// tuneCollector does nothing where the user has chosen.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		setGrowth(struct{}{})
	}
}

// setGrowth runs again after each collection.
func setGrowth(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent + int(100*growthBytes/max(live[0].Value.Uint64(), 4<<20)))
	runtime.AddCleanup(new(*byte), setGrowth, struct{}{})
}
