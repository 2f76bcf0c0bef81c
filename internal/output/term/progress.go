package term

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// Progress shows on a terminal, from the first second on, that work is going
// on. The status may be called from another goroutine. Stop wipes the line.
func Progress(w io.Writer, status func() string) (stop func()) {
	if !Is(w) {
		return func() {}
	}
	return progress(w, status, time.Second)
}

const wipe = "\r\x1b[K"

// WipeProgress clears a terminal's line, for a program that ends without waiting for its work.
func WipeProgress(w io.Writer) {
	if Is(w) {
		fmt.Fprint(w, wipe)
	}
}

func progress(w io.Writer, status func() string, interval time.Duration) (stop func()) {
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for ticks := 1; ; ticks++ {
			select {
			case <-ticker.C:
				fmt.Fprintf(w, "%s%s… %d s", wipe, Safe(status()), ticks)
			case <-done:
				if ticks > 1 {
					fmt.Fprint(w, wipe)
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		running.Wait()
	})
}
