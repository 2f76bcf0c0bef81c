package memo

import (
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
)

func TestFuncComputesEachKeyOnce(t *testing.T) {
	var calls atomic.Int32
	double := Func(func(n int) int {
		calls.Add(1)
		return 2 * n
	})
	var group sync.WaitGroup
	for i := range 100 {
		group.Go(func() {
			if got := double(i % 5); got != 2*(i%5) {
				t.Errorf("double(%d) = %d", i%5, got)
			}
		})
	}
	group.Wait()
	if calls.Load() != 5 {
		t.Errorf("5 keys took %d calls", calls.Load())
	}
}

func TestTryRemembersAnError(t *testing.T) {
	var m Map[string, int]
	for _, result := range []error{io.EOF, nil} {
		if _, err := m.Try("key", func() (int, error) { return 0, result }); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, want the first error", err)
		}
	}
}
